/* Quick digests of a dataset's buffers, which tell whether they have changed. */
#ifndef BE_SUBJECTS_WORKLOAD_DIGEST_H
#define BE_SUBJECTS_WORKLOAD_DIGEST_H

#include "runtime/pool/pool.h"

/* The helpers share the work. They may be NULL. */
uint64_t be_digest_bytes(be_pool *helpers, const void *bytes, uint64_t count);

#endif
