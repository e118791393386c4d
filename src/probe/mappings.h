#ifndef BE_PROBE_MAPPINGS_H
#define BE_PROBE_MAPPINGS_H

#include <stdint.h>

/* The number of the mapping that holds this address, or 0. It may change errno. */
uint32_t be_mapping_at(uint64_t address, uint32_t generation);

#endif
