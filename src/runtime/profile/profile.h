/* Profile files: finding, reading and updating them. */
#ifndef BE_RUNTIME_PROFILE_PROFILE_H
#define BE_RUNTIME_PROFILE_PROFILE_H

#include "base/file.h"
#include "runtime/machine/machine.h"
#include "runtime/profile/tuning.h"

#define BE_PROFILE_FORMAT "breakeven-profile"
#define BE_PROFILE_VERSION 2

enum { BE_MOST_ENTRIES = 1000, BE_MOST_PATTERNS = 32 };

struct be_profile {
    json_t *json;
    size_t workload_count, count, overheads_count;
    be_tuning
        tunings[]; /* each workload's plainest; the other entries, up to count; the overheads */
};

/* The file's JSON, if it is a profile. The caller owns *json, also after a failure. */
be_status be_profile_read(const char *path, json_t **json, be_error *error);

/* Overheads are a sum at two sizes, which gives fixed costs and bandwidths. There is one for each
 * call pattern. These find that of the nearest pattern, and one with a GPU; NULL if none. */
const be_tuning *be_profile_overheads(const be_profile *profile, be_pattern pattern);
const be_tuning *be_profile_gpu_overheads(const be_profile *profile);

/* Where `tune` saves by default, under the XDG cache folder. */
be_status be_profile_path(const be_machine *machine, be_path *path, be_error *error);

/* Stores a list of tunings in the file and keeps the entries with other keys, also while other
 * processes do the same. With overheads set, each becomes its pattern's overheads. */
be_status be_profile_store(const char *path, const json_t *tunings, bool overheads,
                           be_error *error);

/* Fails if be_profile_store would, before any time is spent on tuning. */
be_status be_profile_check_writable(const char *path, be_error *error);

/* Selecting an entry. */

/* Where no build is wanted, the file that was tuned must still be what it was, if it is there. */
unsigned be_tuning_differences(const be_tuning *tuning, const be_key *wanted);

/* One of these differences, in words. */
be_path be_difference_text(const be_tuning *tuning, const be_key *wanted, unsigned differences);

/* Among the entries for the wanted workload, the latest of those that differ least; or NULL. */
const be_tuning *be_profile_nearest(const be_profile *profile, const be_key *wanted);

/* BE_INVALID if it differs in more than the gap and the data that it was tuned on. */
be_status be_tuning_suits(const be_tuning *tuning, const be_key *wanted, be_error *error);

/* The entry that differs from this one only in having the fresh pattern; or NULL. */
const be_tuning *be_fresh_twin(const be_tuning *tuning);

#endif
