/* Finding the entry of a profile that suits a key. */
#include "base/parse.h"
#include "runtime/profile/build.h"
#include "runtime/profile/parameters.h"
#include "runtime/profile/profile.h"

#include <math.h>
#include <string.h>

static bool differ(be_text a, be_text b) {
    return strcmp(a.text, b.text) != 0;
}

unsigned be_tuning_differences(const be_tuning *tuning, const be_key *wanted) {
    const be_key *key = &tuning->key;
    const be_text build = *wanted->build.text ? wanted->build : be_build_of(tuning->plugin);
    const be_pattern gap_alone = {wanted->pattern.gap_ns, key->pattern.cache, key->pattern.callers};
    return (be_parameters_input(key->parameters.text) !=
                    be_parameters_input(wanted->parameters.text)
                ? BE_OTHER_INPUT
                : 0U) |
           (be_same_pattern(key->pattern, gap_alone) ? 0U : BE_OTHER_GAP) |
           (be_tuning_has_gpu(tuning) && differ(key->device, wanted->device) ? BE_OTHER_DEVICE
                                                                             : 0U) |
           (be_callers_of(key->pattern) != be_callers_of(wanted->pattern) ? BE_OTHER_CALLERS : 0U) |
           (key->pattern.cache != wanted->pattern.cache ? BE_OTHER_CACHE : 0U) |
           (*key->build.text && *build.text && differ(key->build, build) ? BE_OTHER_BUILD : 0U) |
           (be_same_parameters(key->parameters.text, wanted->parameters.text, key->presets.text)
                ? 0U
                : BE_OTHER_PARAMETERS) |
           (differ(key->machine, wanted->machine) ? BE_OTHER_MACHINE : 0U);
}

be_path be_difference_text(const be_tuning *tuning, const be_key *wanted, unsigned differences) {
    const be_key *key = &tuning->key;
    if (differences & BE_OTHER_MACHINE)
        return be_pathf("the profile is from another machine or allocation (%s); this is %s",
                        key->machine.text, wanted->machine.text);
    if (differences & BE_OTHER_BUILD && !(differences & BE_OTHER_PARAMETERS))
        return be_pathf(
            "the entry for %s is stale: it was tuned on another build of %s. Tune it again",
            key->workload, tuning->plugin);
    if (differences & (BE_OTHER_PARAMETERS | BE_OTHER_INPUT))
        return be_pathf("%s was tuned with other parameters: %s", key->workload,
                        *key->parameters.text ? key->parameters.text : "the defaults");
    if (differences & BE_OTHER_CALLERS)
        return be_pathf("%s was tuned for --callers %u, not for %u", key->workload,
                        be_callers_of(key->pattern), be_callers_of(wanted->pattern));
    if (differences & BE_OTHER_DEVICE)
        return be_pathf("%s was tuned on device %s, not on %s", key->workload, key->device.text,
                        wanted->device.text);
    return be_pathf("%s was tuned for another call pattern: a gap of %s and a %s cache",
                    key->workload, be_format_ns(key->pattern.gap_ns).text,
                    be_cache_names[key->pattern.cache]);
}
/* A profile's entries stand from the latest to the oldest. */
const be_tuning *be_profile_nearest(const be_profile *profile, const be_key *wanted) {
    const be_tuning *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; profile && i < profile->count; i++) {
        const be_tuning *next = &profile->tunings[i];
        if (strcmp(next->key.workload, wanted->workload) != 0)
            continue;
        const double distance =
            be_tuning_differences(next, wanted) +
            fabs(log1p(next->key.pattern.gap_ns) - log1p(wanted->pattern.gap_ns)) / 100;
        if (distance < least)
            least = distance, nearest = next;
    }
    return nearest;
}

be_status be_tuning_suits(const be_tuning *tuning, const be_key *wanted, be_error *error) {
    const unsigned differences =
        be_tuning_differences(tuning, wanted) & ~(unsigned)(BE_OTHER_INPUT | BE_OTHER_GAP);
    return differences ? BE_FAIL(error, BE_INVALID, "%s",
                                 be_difference_text(tuning, wanted, differences).text)
                       : BE_OK;
}

const be_tuning *be_fresh_twin(const be_tuning *tuning) {
    be_key wanted = tuning->key;
    wanted.pattern.cache = BE_CACHE_FRESH;
    const be_tuning *nearest = be_profile_nearest(tuning->profile, &wanted);
    return nearest && nearest != tuning && !be_tuning_differences(nearest, &wanted) ? nearest
                                                                                    : NULL;
}

be_status be_profile_select(const be_profile *profile, const char *workload,
                            const be_tuning_options *options, const be_tuning **tuning,
                            be_error *error) {
    be_error unread;
    error = error ? error : &unread;
    if (tuning)
        *tuning = NULL;
    if (!profile || !workload || !tuning)
        return BE_FAIL(error, BE_INVALID,
                       "the profile, the workload or the place for the tuning is NULL");
    be_tuning_options full = BE_TUNING_OPTIONS_INIT;
    if (options && options->struct_size < offsetof(be_tuning_options, device) + sizeof full.device)
        return BE_FAIL(error, BE_INVALID, "tuning options must start from BE_TUNING_OPTIONS_INIT");
    if (options)
        memcpy(&full, options, BE_MIN(options->struct_size, sizeof full));
    be_key wanted = {.workload = workload,
                     .parameters = be_textf("%s", full.parameters ? full.parameters : ""),
                     .device = be_device_key(full.device),
                     .pattern = {.gap_ns = fmax(0, full.gap_ns), .callers = full.callers}};
    if (full.cache)
        BE_TRY(be_parse_word(full.cache, be_cache_names, BE_CACHE_STATES, &wanted.pattern.cache,
                             error));
    be_machine machine;
    BE_TRY(be_machine_load(&machine, error));
    wanted.machine = be_machine_key(&machine);
    be_machine_free(&machine);
    const be_tuning *nearest = be_profile_nearest(profile, &wanted);
    if (!nearest)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s has not been tuned", workload);
    BE_TRY(be_tuning_suits(nearest, &wanted, error));
    *tuning = nearest;
    return BE_OK;
}
