#ifndef BE_HARNESS_FINGERPRINT_H
#define BE_HARNESS_FINGERPRINT_H

#include "base/json.h"
#include "runtime/storage.h"

/* The machine and allocation, as `breakeven machine --json` prints them and results record them. */
json_t *be_fingerprint(const be_rig *rig);

#endif
