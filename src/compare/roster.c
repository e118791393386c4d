#include "compare/roster.h"

#include "base/median.h"

#include <stdlib.h>

/* A run is apart beyond so many standard deviations, as the median deviation gives them. */
static const double deviations = 3.5, deviation_of_median = 1.4826, least_factor = 1.5;

static be_aspect aspect_of(const be_figure *figure) {
    const unsigned traits = figure->executor->traits;
    return figure->break_even          ? BE_BREAK_EVENS
           : traits & BE_NEEDS_GPU     ? BE_GPU_TIMES
           : traits & BE_TAKES_THREADS ? BE_THREAD_TIMES
                                       : BE_SERIAL_TIMES;
}

static double ratio_of(const be_digest *run, const be_digest *median, be_aspect aspect,
                       double *scratch) {
    size_t found = 0;
    for (const be_figure *f = median->figures; f < median->figures + median->count; f++) {
        const be_figure *own =
            f->executor->name && aspect_of(f) == aspect ? be_digest_find(run, f) : NULL;
        if (own && !own->disturbed && f->value.median > 0)
            scratch[found++] = own->value.median / f->value.median;
    }
    return found ? be_middle(scratch, found) : 0;
}

static void mark_apart(be_standing *standings, size_t count, be_aspect aspect, double *scratch) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (standings[i].ratios[aspect] > 0)
            scratch[found++] = fabs(log(standings[i].ratios[aspect]));
    const double limit = found ? fmax(log(least_factor),
                                      deviations * deviation_of_median * be_middle(scratch, found))
                               : 0;
    for (size_t i = 0; i < count; i++)
        standings[i].apart |=
            standings[i].ratios[aspect] > 0 && fabs(log(standings[i].ratios[aspect])) > limit;
}

static void find_copies(const be_digest *runs, size_t count, be_standing *standings) {
    json_t *owners = json_object(), *fingerprint;
    for (size_t i = 0; i < count; i++) {
        BE_JSON_EACH(fingerprint, runs[i].fingerprints) {
            const json_t *owner = json_object_get(owners, json_string_value(fingerprint));
            if (!owner)
                json_object_set_new(owners, json_string_value(fingerprint),
                                    json_integer((json_int_t)i));
            else if ((size_t)json_integer_value(owner) != i)
                standings[i].copy_of = &runs[json_integer_value(owner)];
        }
    }
    json_decref(owners);
}

be_status be_roster_of(const be_digest *runs, size_t count, be_standing *standings,
                       be_error *error) {
    const be_digest **all = calloc(count, sizeof(const be_digest *));
    if (!all)
        return BE_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        all[i] = &runs[i];
    find_copies(runs, count, standings);
    be_digest median;
    be_status status = be_digest_merge(all, count, runs, &median, error);
    double *scratch = calloc(median.count + count, sizeof *scratch);
    if (!scratch)
        status = BE_NO_MEMORY(error);
    for (be_aspect aspect = 0; status == BE_OK && scratch && aspect < BE_ASPECTS; aspect++) {
        for (size_t i = 0; i < count; i++)
            standings[i].ratios[aspect] = ratio_of(&runs[i], &median, aspect, scratch);
        if (aspect != BE_BREAK_EVENS)
            mark_apart(standings, count, aspect, scratch);
    }
    be_digest_free(&median);
    free(scratch);
    free(all);
    return status;
}
