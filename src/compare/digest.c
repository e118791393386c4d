#include "compare/digest.h"

#include "records/audit.h"
#include "records/between.h"
#include "records/space.h"
#include "runtime/label.h"
#include "runtime/profile/tuning.h"
#include "stats/judgement.h"
#include "stats/switches.h"
#include "stats/winner.h"

#include <stdlib.h>
#include <xxhash.h>

static int curve_order(const be_figure *a, const be_figure *b) {
    const int by_experiment = strcmp(a->experiment, b->experiment);
    if (by_experiment)
        return by_experiment;
    return a->break_even != b->break_even ? a->break_even - b->break_even
                                          : strverscmp(a->key, b->key);
}

static int figure_order(const void *left, const void *right) {
    const be_figure *a = left, *b = right;
    const int by_curve = curve_order(a, b);
    return by_curve ? by_curve : (a->size > b->size) - (a->size < b->size);
}

bool be_same_curve(const be_figure *a, const be_figure *b) {
    return curve_order(a, b) == 0;
}

const be_figure *be_digest_find(const be_digest *digest, const be_figure *like) {
    return digest->count ? bsearch(like, digest->figures, digest->count, sizeof *like, figure_order)
                         : NULL;
}

/* The counts of a profile's pick change with the size, and are no part of its config. */
static be_text key_of(const be_config *config) {
    const bool picks = be_executor_of(config)->pick;
    return be_textf("%s/%u/%u/%d", be_config_label(config, BE_LABEL_PATH).text,
                    picks ? 0 : config->threads, picks ? 0 : config->streams, (int)config->pin);
}

static void add(be_digest *digest, const be_study *study, be_text label, be_text key,
                be_figure figure) {
    /* Only a damaged file can name one slice so often. */
    if (digest->count == digest->capacity)
        return;
    snprintf(figure.experiment, sizeof figure.experiment, "%s", study->name);
    snprintf(figure.label, sizeof figure.label, "%s", label.text);
    /* Long labels may differ only at their ends. */
    snprintf(figure.key, sizeof figure.key,
             strlen(key.text) < sizeof figure.key ? "%s" : "%.100s%llx", key.text,
             (unsigned long long)XXH3_64bits(key.text, strlen(key.text)));
    digest->figures[digest->count++] = figure;
}

static void add_times(be_digest *digest, const be_study *study) {
    BE_EACH_MEASUREMENT(m, study) {
        const be_text label = be_textf("%s%s%s", m->group, *m->group ? ": " : "", m->label);
        const bool by_config = m->config.executor && m->size > 0;
        /* The races that only back up a conclusion of another experiment have a group. */
        if (!m->config.executor || (be_on_curve(m) && !*m->group))
            add(digest, study, label, by_config ? key_of(&m->config) : label,
                (be_figure){.executor = be_executor_of(&m->config),
                            .size = m->size,
                            .value = m->time,
                            .replicated = be_is_replicated(&m->samples),
                            .disturbed = be_is_withheld(study, m)});
    }
}

static void add_run(be_digest *digest, const be_study *study, const be_measurement *m,
                    be_text label) {
    add(digest, study, label, label,
        (be_figure){.executor = be_executor_of(&m->config),
                    .size = m->size,
                    .sense = m->samples.sense,
                    .value = be_costs_of(m->samples.sense, be_samples_figure(&m->samples)),
                    .few_runs = m->samples.count < BE_MIN_SAMPLES,
                    .optional = strcmp(m->group, BE_SIZES_GROUP) == 0,
                    .replicated = be_is_replicated(&m->samples),
                    .disturbed = be_is_withheld(study, m)});
}

/* Noise picks the finalists, and through the winner those that race by size. So each combination
 * counts once, by its best evidence, and the winner also counts as "the best setting". */
static void add_program(be_digest *digest, const be_study *study) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race >= BE_FIRST_SIZE_RACE) {
            if (m->stage == BE_STAGE_GRID)
                add_run(digest, study, m, be_textf("%s: %s", m->group, m->label));
        } else if (m->race == BE_CONFIRMING_RACE ||
                   !be_race_find(study, BE_CONFIRMING_RACE, m->number)) {
            add_run(digest, study, m, be_textf("%s", m->label));
        }
    }
    if (be_winner(study) && be_space_has_knobs(json_object_get(study->facts, "knobs")))
        add_run(digest, study, be_winner(study), (be_text){"the best setting"});
}

/* A long program has few runs, and an interval that is wider for it. */
static void add_audit(be_digest *digest, const be_study *study) {
    const be_measurement *plain = be_race_find(study, BE_PLAIN_RACE, 0);
    const be_text label = {"a run"};
    if (!plain || digest->audit)
        return;
    digest->audit = json_incref(json_object_get(study->facts, "audit"));
    add(digest, study, label, label,
        (be_figure){.executor = be_executor_of(&plain->config),
                    .value = plain->time,
                    .replicated = true,
                    .disturbed = be_is_withheld(study, plain)});
}

static void add_switches(be_digest *digest, const be_study *study, const be_slice *slice) {
    const be_study own = be_study_group(study, slice->group);
    const be_text place = be_textf("%s%s", slice->group, *slice->group ? ": " : "");
    BE_EACH_MEASUREMENT(m, &own) {
        if (m->stage == BE_STAGE_GRID)
            add_run(digest, study, m, be_textf("%s%s", place.text, m->label));
    }
    be_switches switches;
    be_switches_find(&own, &switches);
    for (const be_switch *next = switches.at + 1; next < switches.at + switches.count; next++) {
        const be_crossing *c = &next->crossing;
        if (!c->low || !c->high)
            continue;
        const be_text label = be_textf("%s%s against %s", place.text, c->largest.challenger->label,
                                       c->largest.baseline->label);
        add(digest, study, label, label,
            (be_figure){.break_even = true,
                        .replicated = true,
                        .executor = be_executor_of(&c->largest.challenger->config),
                        .value = {(double)next->from, (double)c->low, (double)c->high}});
    }
}

static void add_metric(be_digest *digest, const be_study *study) {
    const char *metric = be_json_string_at(study->facts, "metric"),
               *scale = be_json_string_at(json_object_get(study->facts, "first_reading"), "scale");
    if (*metric)
        digest->metric =
            be_textf("--metric '%.200s'%s", metric,
                     json_is_true(json_object_get(study->facts, "higher")) ? " --higher" : "");
    if (json_object_get(study->facts, "first_reading"))
        digest->scale = be_textf("'%s'", scale);
}

be_status be_check_same_metric(const be_digest *a, const be_digest *b, be_error *error) {
    if (strcmp(a->metric.text, b->metric.text) != 0)
        return BE_FAIL(error, BE_FAILED,
                       "%s was judged by %s and %s by %s, so they cannot be compared", a->name.text,
                       *a->metric.text ? a->metric.text : "the clock", b->name.text,
                       *b->metric.text ? b->metric.text : "the clock");
    if (*a->scale.text && *b->scale.text && strcmp(a->scale.text, b->scale.text) != 0)
        return BE_FAIL(
            error, BE_FAILED,
            "the metric's unit has the prefix %s in %s and %s in %s, so they cannot be compared",
            a->scale.text, a->name.text, b->scale.text, b->name.text);
    return BE_OK;
}

static void add_break_evens(be_digest *digest, const be_study *study) {
    be_judgements judgements;
    be_judge(study, &judgements);
    for (const be_judgement *judged = judgements.at; judged < judgements.at + judgements.count;
         judged++) {
        const be_crossing *c = &judged->crossing;
        const be_measurement *challenger = c->largest.challenger;
        const double smallest = (double)c->smallest, largest = (double)c->largest.size;
        const be_interval value =
            c->verdict == BE_NEVER ? (be_interval){largest, largest, INFINITY}
            : c->verdict == BE_ALWAYS
                ? (be_interval){smallest, 0, smallest}
                : (be_interval){(double)c->size, (double)c->low, (double)c->high};
        if (c->verdict != BE_UNCLEAR)
            add(digest, study,
                be_textf("%s against %s", challenger->label,
                         judged->pair.best_cpu ? "the best CPU" : be_executors[0]->name),
                be_textf("%s/%d", key_of(&challenger->config).text, judged->pair.best_cpu),
                (be_figure){.break_even = true,
                            .replicated = be_is_replicated(&challenger->samples),
                            .executor = be_executor_of(&challenger->config),
                            .value = value});
    }
}

/* A tuning keeps only medians, and those of its losers rest on very few samples. */
static void add_tuning(be_digest *digest, const be_study *study) {
    be_tuning *tuning = malloc(sizeof *tuning);
    be_error ignored;
    if (tuning &&
        be_tuning_from_json(json_object_get(study->facts, "tuning"), tuning, &ignored) == BE_OK) {
        const be_curve *serial = tuning->curves;
        const be_text picked = {"the tuned choice"};
        for (size_t i = 0; i < serial->count; i++) {
            const uint64_t size = serial->sizes[i];
            const double serial_ns = serial->costs[i].ns,
                         pick_ns = be_curve_cost(be_tuning_pick(tuning, size), size).ns;
            add(digest, study, be_curve_label(serial), key_of(&serial->config),
                (be_figure){
                    .executor = be_executors[0], .size = size, .value = be_exactly(serial_ns)});
            add(digest, study, picked, picked,
                (be_figure){
                    .executor = &be_executor_auto, .size = size, .value = be_exactly(pick_ns)});
        }
    }
    free(tuning);
}

static bool is_kind(const be_study *study, const char *kind) {
    return strcmp(study->kind, kind) == 0;
}

static void add_references(const be_study *study, be_figure *figures, size_t count) {
    const size_t readings = json_array_size(study->references);
    double *ns = calloc(readings + 1, sizeof *ns);
    for (size_t kind = 0; ns && readings && kind < BE_REFERENCES; kind++) {
        for (size_t i = 0; i < readings; i++)
            ns[i] = json_number_value(json_array_get(json_array_get(study->references, i), kind));
        const double median_ns = be_middle(ns, readings);
        for (size_t i = 0; i < count; i++)
            figures[i].reference_ns[kind] = (float)median_ns;
    }
    free(ns);
}

static void add_study(be_digest *digest, const be_study *study) {
    const size_t before = digest->count;
    if (is_kind(study, BE_PROGRAM_KIND))
        add_program(digest, study);
    if (is_kind(study, BE_AUDIT_KIND))
        add_audit(digest, study);
    be_slice slice;
    for (size_t i = 0; is_kind(study, BE_BETWEEN_KIND) && be_study_slice(study, i, &slice); i++)
        if (!slice.is_new)
            add_switches(digest, study, &slice);
    add_metric(digest, study);
    if (is_kind(study, BE_SWEEP_KIND) || is_kind(study, "overheads") || is_kind(study, "startup") ||
        is_kind(study, "peers"))
        add_times(digest, study);
    if (is_kind(study, BE_SWEEP_KIND))
        add_break_evens(digest, study);
    if (is_kind(study, BE_TUNE_KIND))
        add_tuning(digest, study);
    add_references(study, digest->figures + before, digest->count - before);
}

/* Serial may have been raced against itself, with the same config. */
static void sort(be_digest *digest) {
    qsort(digest->figures, digest->count, sizeof *digest->figures, figure_order);
    size_t kept = 0;
    for (size_t i = 0; i < digest->count; i++)
        if (kept == 0 || figure_order(&digest->figures[kept - 1], &digest->figures[i]) != 0)
            digest->figures[kept++] = digest->figures[i];
    digest->count = kept;
}

static size_t most_figures(const be_results *results) {
    size_t most = 1;
    BE_EACH_STUDY(study, results) {
        BE_EACH_PATTERN(pattern, study) {
            most += 2 * pattern->count + 2 * BE_MAX_CONFIGS + 2 * BE_MAX_TUNED_SIZES;
        }
    }
    return most;
}

/* No two real runs have the same times. A metric may well repeat. */
static json_t *fingerprint_of(const be_digest *digest) {
    uint64_t hash = 0;
    for (const be_figure *figure = digest->figures; figure < digest->figures + digest->count;
         figure++)
        if (figure->sense == BE_TIME && !figure->break_even)
            hash = XXH3_64bits_withSeed(&figure->value.median, sizeof figure->value.median, hash);
    return hash ? json_pack("[s]", be_textf("%llx", (unsigned long long)hash).text) : json_array();
}

be_status be_digest_of(const be_results *results, const char *name, be_digest *digest,
                       be_error *error) {
    *digest = (be_digest){.name = be_textf("%s", name),
                          .header = json_incref(results->header),
                          .complete = be_results_complete(results),
                          .capacity = most_figures(results),
                          .figures = malloc(most_figures(results) * sizeof(be_figure))};
    if (!digest->figures)
        return BE_NO_MEMORY(error);
    BE_EACH_STUDY(study, results) {
        BE_EACH_PATTERN(pattern, study) {
            add_study(digest, pattern);
        }
    }
    sort(digest);
    be_figure *fitting = reallocarray(digest->figures, digest->count + 1, sizeof *fitting);
    digest->figures = fitting ? fitting : digest->figures;
    digest->fingerprints = fingerprint_of(digest);
    return BE_OK;
}

be_status be_digest_join(be_digest *digest, const be_digest *part, const char *place,
                         be_error *error) {
    be_figure *figures =
        reallocarray(digest->figures, digest->count + part->count + 1, sizeof *figures);
    if (!figures)
        return BE_NO_MEMORY(error);
    if (!digest->header)
        digest->header = json_incref(part->header), digest->fingerprints = json_array(),
        digest->complete = true;
    digest->figures = figures, digest->complete &= part->complete;
    json_array_extend(digest->fingerprints, part->fingerprints);
    for (const be_figure *figure = part->figures; figure < part->figures + part->count; figure++) {
        be_figure *own = &figures[digest->count++];
        *own = *figure;
        snprintf(own->experiment, sizeof own->experiment, "%.20s/%.50s", place, figure->experiment);
    }
    sort(digest);
    return BE_OK;
}

/* False if fewer than half of the runs have it undisturbed. The scratch holds 3 values a run. */
static bool merge_figure(const be_digest *const *runs, size_t count, double *scratch,
                         be_figure *figure) {
    double *medians = scratch, *lows = scratch + count, *highs = scratch + 2 * count;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const be_figure *own = be_digest_find(runs[i], figure);
        if (!own || own->disturbed || own->few_runs)
            continue;
        medians[found] = own->value.median, lows[found] = own->value.low,
        highs[found] = own->value.high;
        found++;
    }
    if (found == 0 || 2 * found < count)
        return false;
    figure->value =
        (be_interval){be_middle(medians, found), be_middle(lows, found), be_middle(highs, found)};
    figure->disturbed = figure->few_runs = false;
    memset(figure->reference_ns, 0, sizeof figure->reference_ns); /* its spread allows for that */
    for (size_t i = 0; i < found; i++)
        medians[i] = fabs(log(medians[i] / figure->value.median));
    figure->spread = found > 2 ? BE_DEVIATIONS_A_MEDIAN * be_middle(medians, found) : 0;
    return true;
}

be_status be_digest_merge(const be_digest *const *runs, size_t count, const be_digest *typical,
                          be_digest *merged, be_error *error) {
    const be_digest *fullest = runs[0];
    for (size_t i = 1; i < count; i++)
        fullest = runs[i]->count > fullest->count ? runs[i] : fullest;
    *merged = (be_digest){.name = count == 1 ? fullest->name
                                             : be_textf("the median of %.150s and %zu more",
                                                        typical->name.text, count - 1),
                          .number = typical->number,
                          .header = json_incref(typical->header),
                          .complete = true,
                          .figures = calloc(fullest->count + 1, sizeof(be_figure))};
    double *scratch = calloc(3 * count + fullest->count, sizeof *scratch);
    const bool room = scratch && merged->figures;
    for (size_t i = 0; room && i < fullest->count; i++) {
        merged->figures[merged->count] = fullest->figures[i];
        merged->count += merge_figure(runs, count, scratch, &merged->figures[merged->count]);
    }
    size_t times = 0;
    for (size_t i = 0; i < merged->count; i++)
        if (!merged->figures[i].break_even)
            scratch[times++] = merged->figures[i].spread;
    merged->scatter = times ? be_middle(scratch, times) : 0;
    free(scratch);
    return room ? BE_OK : BE_NO_MEMORY(error);
}

void be_digest_free(be_digest *digest) {
    json_decref(digest->header);
    json_decref(digest->audit);
    json_decref(digest->fingerprints);
    free(digest->figures);
}
