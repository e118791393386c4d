/* A results file in memory. docs/formats.md describes its lines. */
#ifndef BE_RECORDS_RESULTS_H
#define BE_RECORDS_RESULTS_H

#include "base/file.h"
#include "records/measurement.h"

#include <sys/types.h>

#define BE_RESULTS_FORMAT "breakeven-results"
#define BE_RESULTS_VERSION 3
#define BE_RESULTS_FILE "results.jsonl"
#define BE_PREVIOUS_FILE "results.previous.jsonl"

/* The kinds of study that are no experiment's own. */
#define BE_SWEEP_KIND "sweep"
#define BE_TUNE_KIND "tune"
#define BE_CHECK_KIND "check"
#define BE_PROGRAM_KIND "program"
#define BE_BETWEEN_KIND "between"
#define BE_AUDIT_KIND "audit"
#define BE_CALLERS_KIND "callers"

static inline bool be_is_tuning_kind(const char *kind) {
    return strncmp(kind, BE_TUNE_KIND, strlen(BE_TUNE_KIND)) == 0 ||
           strcmp(kind, BE_CHECK_KIND) == 0;
}

/* Ends the name of a study's fresh pattern. */
#define BE_FRESH_SUFFIX "/fresh"

/* What one experiment, or one sweep, has recorded. */
typedef struct be_study {
    const char *name;
    const char *kind;    /* the experiment that presents it, or "sweep" */
    const char *command; /* repeats it */
    const char *items;   /* what sizes count */
    be_measurement *measurements;
    size_t count, capacity;
    json_t *notes;      /* its "skipped" and "failed" lines, each with "what" and "why" */
    json_t *facts;      /* what else it found, by name */
    json_t *references; /* a list of times for each reading; see reference.h */
    bool finished;
    /* NULL, or the same races under the fresh pattern. It has measurements only, and shares the
     * notes and facts. */
    struct be_study *fresh;
    size_t lines_before; /* in the file, not counting blank ones */
    size_t first_line;   /* among the results' lines */
} be_study;

/* The fact with which disturbed measurements support advice too. */
#define BE_ALLOW_NOISE "allow_noise"
#define BE_ANY_DISTURBANCE "a CPU quota, the hypervisor or another program"

static inline bool be_is_withheld(const be_study *study, const be_measurement *m) {
    return be_is_disturbed(&m->samples) &&
           !json_is_true(json_object_get(study->facts, BE_ALLOW_NOISE));
}

/* A study and its fresh pattern. */
#define BE_EACH_PATTERN(pattern, study)                                                            \
    for (const be_study *(pattern) = (study); (pattern); (pattern) = (pattern)->fresh)

typedef struct be_results {
    json_t *header;
    be_study *studies;
    size_t count;
    bool finished;
    size_t line_count; /* that were taken in */
    /* These own the strings that everything else points to. */
    json_t *lines; /* all but those with samples, which would take ten times their size */
    json_t *texts; /* its keys are the strings of those */
} be_results;

/* Takes in one more line, the header first. It may keep a reference to the line. */
be_status be_results_add(be_results *results, json_t *line, be_error *error);

/* As if they had been measured with --allow-noise. */
void be_results_allow_noise(const be_results *results);

/* Adds a measurement to the last study, with copies of its strings. */
be_status be_results_append(be_results *results, be_measurement m, bool fresh, be_error *error);

/* A search adds configs and sizes in any order. This puts its grid first, by size. Reading does it
 * too. */
void be_results_sort(be_results *results);

/* Brings each level_ns up to date, after samples have been added. Reading does it too. */
void be_study_level(const be_study *study);

/* Reads the header, and then on from byte `from`, if that lies further. A last line that was cut
 * off is left out. */
be_status be_results_read(be_results *results, FILE *stream, off_t from, const char *name,
                          be_error *error);

/* Both take a results file, or the folder that holds one. */
be_path be_results_path(const char *named);
be_status be_results_load(be_results *results, const char *named, be_error *error);

/* Safe after a failure of any of the above. */
void be_results_free(be_results *results);

/* The first "failed" note, or NULL. */
const json_t *be_results_failure(const be_results *results);
const json_t *be_study_failure(const be_study *study);

/* Whether it has failed as a whole, as for a wrong answer, so that it supports no advice. */
bool be_study_is_spoilt(const be_study *study);

/* Whether the run reached its end without a failure. */
static inline bool be_results_complete(const be_results *results) {
    return results->finished && !be_results_failure(results);
}

/* The first study of this name, or NULL. */
const be_study *be_results_find(const be_results *results, const char *name);

/* A view of the study with only one group's measurements, which must stand together. */
be_study be_study_group(const be_study *study, const char *group);

/* The lowest number that is above those of all the study's processes. */
unsigned be_next_process(const be_study *study);

/* A config's measurement in a race, or NULL. */
const be_measurement *be_race_find(const be_study *study, int race, int number);

/* The measurement with this label in this group, or NULL. */
const be_measurement *be_study_find(const be_study *study, const char *group, const char *label);

#define BE_EACH_STUDY(study, results)                                                              \
    for (const be_study *(study) = (results)->studies;                                             \
         (study) && (study) < (results)->studies + (results)->count; (study)++)

#define BE_EACH_MEASUREMENT(m, study)                                                              \
    for (const be_measurement *(m) = (study)->measurements;                                        \
         (m) && (m) < (study)->measurements + (study)->count; (m)++)

#endif
