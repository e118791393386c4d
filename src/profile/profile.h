/* Profile files: finding, reading and updating them. */
#ifndef BE_PROFILE_PROFILE_H
#define BE_PROFILE_PROFILE_H

#include "base/file.h"
#include "machine/machine.h"
#include "profile/tuning.h"

#define BE_PROFILE_FORMAT "breakeven-profile"
#define BE_PROFILE_VERSION 1

struct be_profile {
    json_t *json;
    const be_tuning *overheads; /* a sum at two sizes, which gives fixed costs and bandwidths */
    size_t count;
    be_tuning tunings[];
};

/* Names the machine and the allocation, without starting CUDA. */
be_text be_machine_key(const be_machine *machine);

/* Where `tune` saves by default, under the XDG cache folder. */
be_status be_profile_path(const be_machine *machine, be_path *path, be_error *error);

/* Stores a tuning in the file and keeps the others, also while other processes do the same. With
 * overheads set, it becomes the profile's overheads and not a workload's entry. */
be_status be_profile_store(const char *path, json_t *tuning, bool overheads, be_error *error);

/* Fails if be_profile_store would, before any time is spent on tuning. */
be_status be_profile_check_writable(const char *path, be_error *error);

#endif
