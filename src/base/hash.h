/* The digest of an input that results hold. Runs are resumed and compared by it, so it cannot
 * change. */
#ifndef BE_BASE_HASH_H
#define BE_BASE_HASH_H

#include <stdint.h>
#include <sys/types.h>

/* From this offset to the end. The file's position stays. */
uint64_t be_hash_file(int file, off_t start);

#endif
