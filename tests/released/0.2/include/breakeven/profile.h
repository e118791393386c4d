/* Using what `breakeven tune` found, in your own program. It needs Jansson and hwloc, and no CUDA.
 */
#ifndef BREAKEVEN_PROFILE_H
#define BREAKEVEN_PROFILE_H

#include <breakeven/pool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct be_profile be_profile;
typedef struct be_tuning be_tuning; /* one workload's part of a profile */

/* An executor with its settings. The library owns these, and later releases may add fields at the
 * end. <breakeven/plan.h> runs one. */
typedef struct be_choice {
    const char *executor; /* as `breakeven list` names it */
    const char *memory;   /* what the GPU copies from: "pinned", "pageable" or "pageable-plain" */
    unsigned threads;     /* at least 1 */
    unsigned streams;     /* 0 if the GPU is not used */
    be_pin pin;
    /* The items that a thread draws, or a stream takes, at once. With 0 a plan makes its own cut,
     * and be_pool_for gives each thread one equal range. */
    uint64_t chunk;
    /* How a pool waits between calls: "default", "spin", "sleep" or "join". How a caller waits for
     * the GPU: "default", which spins, "yield" or "sleep". */
    const char *wait;
    const char *launch; /* how GPU work is launched: "default", "plain" or "graph" */
} be_choice;

/* With a NULL path, it loads the profile that `tune` saved for this machine and allocation.
 * BE_UNAVAILABLE means that there is no such file. */
be_status be_profile_load(const char *path, be_profile **profile, be_error *error);

/* Ends the life of its tunings and choices. NULL is ignored. */
void be_profile_free(be_profile *profile);

/* The workload's plainest entry, unchecked: if it can, one with the default parameters and a warm
 * cache. NULL if the workload has not been tuned, or an argument is NULL. */
const be_tuning *be_profile_find(const be_profile *profile, const char *workload);

/* Start from BE_TUNING_OPTIONS_INIT: struct_size lets later releases add fields. */
typedef struct be_tuning_options {
    size_t struct_size;
    const char *parameters; /* such as "low=50, high=90"; the others have their presets */
    const char *cache;      /* "warm" (or NULL), "fresh" or "cold" */
    double gap_ns;          /* between calls; the nearest that was tuned is taken */
    int device;             /* CUDA's number for the GPU */
    unsigned callers;       /* the threads that call at once; 0: one */
} be_tuning_options;

#define BE_TUNING_OPTIONS_INIT                                                                     \
    { sizeof(be_tuning_options), NULL, NULL, 0, 0, 0 }

/* The entry for these options, which may be NULL. BE_UNAVAILABLE: the workload has not been tuned.
 * BE_INVALID, with the difference: it has, but not with these options, not on this machine and
 * allocation, or on a plug-in that has been rebuilt since. */
be_status be_profile_select(const be_profile *profile, const char *workload,
                            const be_tuning_options *options, const be_tuning **tuning,
                            be_error *error);

/* A few comparisons: it allocates nothing, and any thread may call it. Beyond the sizes that were
 * tuned, it gives the choice for the nearest of them. NULL if the tuning is. */
const be_choice *be_pick(const be_tuning *tuning, uint64_t size);

#ifdef __cplusplus
}
#endif

#endif
