#ifndef BE_BASE_SEED_H
#define BE_BASE_SEED_H

#include "base/base.h"

/* A seed from the operating system, small enough to be recorded and typed as --seed. */
be_status be_draw_seed(uint64_t *seed, be_error *error);

#endif
