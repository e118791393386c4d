#include "records/results.h"

#include "records/level.h"
#include "records/reference.h"
#include "records/upgrade.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_STUDIES = 1000 };

static be_status add_header(be_results *results, json_t *line, be_error *error) {
    const json_int_t version = json_integer_value(json_object_get(line, "version"));
    if (strcmp(be_json_string_at(line, "format"), BE_RESULTS_FORMAT) != 0 || version < 1)
        return BE_FAIL(error, BE_FAILED, "this is not the header of a breakeven results file");
    if (version > BE_RESULTS_VERSION)
        return BE_FAIL(error, BE_FAILED,
                       "the format's version is %lld, but this breakeven reads up to %d; use a "
                       "newer release",
                       (long long)version, BE_RESULTS_VERSION);
    results->header = line;
    results->lines = json_array();
    results->texts = json_object();
    return BE_OK;
}

static void free_study(be_study *study) {
    if (study->fresh)
        free(study->fresh->measurements);
    free(study->fresh);
    free(study->measurements);
    json_decref(study->notes);
    json_decref(study->facts);
    json_decref(study->references);
}

void be_results_allow_noise(const be_results *results) {
    for (size_t i = 0; i < results->count; i++)
        json_object_set_new(results->studies[i].facts, BE_ALLOW_NOISE, json_true());
}

/* A study that begins again takes the place of its first attempt. */
static be_status add_study(be_results *results, json_t *line, be_error *error) {
    const be_study *first = be_results_find(results, be_json_string_at(line, "experiment"));
    if (first && json_is_true(json_object_get(line, "again"))) {
        const size_t at = (size_t)(first - results->studies);
        free_study(&results->studies[at]);
        memmove(results->studies + at, first + 1, (--results->count - at) * sizeof *first);
    }
    if (results->count == MOST_STUDIES)
        return BE_FAIL(error, BE_FAILED, "a results file holds at most %d experiments",
                       MOST_STUDIES);
    be_study *studies = reallocarray(results->studies, results->count + 1, sizeof *studies);
    if (!studies)
        return BE_NO_MEMORY(error);
    results->studies = studies;
    studies[results->count++] = (be_study){.name = be_json_string_at(line, "experiment"),
                                           .kind = be_json_string_at(line, "kind"),
                                           .command = be_json_string_at(line, "command"),
                                           .items = be_json_string_at(line, "items"),
                                           .notes = json_array(),
                                           .facts = json_object(),
                                           .references = json_array(),
                                           .lines_before = results->line_count,
                                           .first_line = json_array_size(results->lines)};
    if (json_object_get(json_object_get(results->header, "options"), "--allow-noise"))
        be_results_allow_noise(results);
    return BE_OK;
}

/* In version 1, a resumed sweep ran again the race that it was cut off in. */
static void drop_torn_race(be_study *study) {
    be_measurement *all = study->measurements, *newest = &all[study->count - 1];
    const be_measurement *last = newest - 1;
    if (last->race == newest->race || last->size != newest->size || last->stage != BE_STAGE_GRID ||
        newest->stage != BE_STAGE_GRID || last->serves.challenger != newest->serves.challenger)
        return;
    size_t kept = study->count - 1;
    while (kept > 0 && all[kept - 1].race == last->race)
        kept--;
    all[kept] = *newest;
    study->count = kept + 1;
}

static be_status append(be_study *study, const be_measurement *m, be_error *error) {
    if (study->count == study->capacity) {
        const size_t capacity = study->capacity * 2 + 16;
        be_measurement *grown = reallocarray(study->measurements, capacity, sizeof *grown);
        if (!grown)
            return BE_NO_MEMORY(error);
        study->measurements = grown;
        study->capacity = capacity;
    }
    study->measurements[study->count++] = *m;
    return BE_OK;
}

/* Points it at a copy that lasts as long as the results. */
static bool keep_text(be_results *results, const char **text) {
    if (!*text)
        return true;
    if (!json_object_get(results->texts, *text) &&
        json_object_set_new(results->texts, *text, json_null()) != 0)
        return false;
    *text = json_object_iter_key(json_object_iter_at(results->texts, *text));
    return true;
}

/* The last study, or its fresh pattern; NULL for lack of memory. */
static be_study *pattern_of(be_results *results, bool fresh) {
    be_study *study = &results->studies[results->count - 1];
    if (!fresh || study->fresh)
        return fresh ? study->fresh : study;
    const be_path own = be_pathf("%s" BE_FRESH_SUFFIX, study->name);
    const char *name = own.text;
    if (keep_text(results, &name) && (study->fresh = malloc(sizeof *study)))
        *study->fresh = (be_study){.name = name,
                                   .kind = study->kind,
                                   .command = study->command,
                                   .items = study->items,
                                   .notes = study->notes,
                                   .facts = study->facts,
                                   .references = study->references};
    return study->fresh;
}

static bool is_fresh(const be_study *study, const json_t *line) {
    const char *name = be_json_string_at(line, "experiment");
    const size_t length = strlen(study->name);
    return strncmp(name, study->name, length) == 0 && strcmp(name + length, BE_FRESH_SUFFIX) == 0;
}

be_status be_results_append(be_results *results, be_measurement m, bool fresh, be_error *error) {
    be_study *study = pattern_of(results, fresh);
    for (size_t i = 0; study && i < BE_MEASUREMENT_TEXTS; i++)
        if (!keep_text(results, be_measurement_text(&m, i)))
            return BE_NO_MEMORY(error);
    return study ? append(study, &m, error) : BE_NO_MEMORY(error);
}

static be_status add_measurement(be_results *results, bool fresh, json_t *line, be_error *error) {
    be_measurement m;
    BE_TRY(be_measurement_from_json(line, &m, error));
    BE_TRY(be_results_append(results, m, fresh, error));
    be_study *study = pattern_of(results, fresh);
    if (be_json_number_at(results->header, "version") < 2 && study->count > 1 &&
        strcmp(study->kind, BE_SWEEP_KIND) == 0)
        drop_torn_race(study);
    return BE_OK;
}

/* Where every process times phases, as for a cold start, the first may be far from the usual. */
static void keep_typical_phases(be_measurement *whole, const be_phases *phases) {
    const double total_ns = be_phases_total(phases), usual_ns = whole->time.median;
    if (total_ns > 0 &&
        fabs(total_ns - usual_ns) < fabs(be_phases_total(&whole->phases) - usual_ns))
        whole->phases = *phases;
}

/* One process's samples join those that earlier ones took. */
static be_status add_samples(be_results *results, bool fresh, json_t *line, be_error *error) {
    be_measurement m;
    BE_TRY(be_measurement_from_json(line, &m, error));
    const be_study *study = pattern_of(results, fresh);
    for (size_t i = study ? study->count : 0; i-- > 0;) {
        be_measurement *whole = &study->measurements[i];
        if (!be_same_measurement(whole, &m))
            continue;
        if (m.samples.process[0] <= whole->samples.process[whole->samples.count - 1])
            return BE_FAIL(error, BE_FAILED, "these samples are out of order");
        /* The geometric mean over the processes, which one stall cannot take over. */
        const double weight = 1.0 / (be_process_count(&whole->samples) + 1);
        whole->call_median_ns =
            pow(whole->call_median_ns, 1 - weight) * pow(m.call_median_ns, weight);
        whole->call_p99_ns = pow(whole->call_p99_ns, 1 - weight) * pow(m.call_p99_ns, weight);
        be_samples_append(&whole->samples, &m.samples);
        whole->time = be_samples_time(&whole->samples);
        whole->level_ns = whole->time.median;
        keep_typical_phases(whole, &m.phases);
        whole->placed &= m.placed;
        whole->effort = m.effort;
        whole->output_varies |= whole->output != m.output;
        return BE_OK;
    }
    return be_results_append(results, m, fresh, error);
}

/* A config that fails in one process loses what the others measured of it in that race. */
static void withdraw(be_study *study, const json_t *line) {
    for (be_study *pattern = study; pattern; pattern = pattern->fresh) {
        size_t kept = 0;
        BE_EACH_MEASUREMENT(m, pattern) {
            if (m->race != be_json_number_at(line, "race") ||
                m->number != be_json_number_at(line, "entrant") ||
                strcmp(m->label, be_json_string_at(line, "label")) != 0)
                pattern->measurements[kept++] = *m;
        }
        pattern->count = kept;
    }
}

static be_status add_record(be_results *results, json_t *line, be_error *error) {
    const char *type = be_json_string_at(line, "type");
    results->finished = strcmp(type, "end") == 0;
    if (results->finished)
        return BE_OK;
    if (strcmp(type, "begin") == 0)
        return add_study(results, line, error);
    if (results->count == 0)
        return BE_FAIL(error, BE_FAILED, "no experiment has begun before this line");
    be_study *study = &results->studies[results->count - 1];
    const bool fresh = is_fresh(study, line);
    if (be_json_number_at(results->header, "version") < 3)
        be_upgrade_line(line, study->facts);
    if (strcmp(type, fresh ? "fresh_measurement" : "measurement") == 0)
        return add_measurement(results, fresh, line, error);
    if (strcmp(type, "visit") == 0)
        return add_samples(results, fresh, line, error);
    if (strcmp(type, "withdrawn") == 0)
        withdraw(study, line);
    else if (strcmp(type, "skipped") == 0 || strcmp(type, "failed") == 0)
        json_array_append(study->notes, line);
    else if (strcmp(type, "facts") == 0)
        json_object_update(study->facts, json_object_get(line, "facts"));
    else if (strcmp(type, BE_REFERENCE_TYPE) == 0)
        json_array_append(study->references, json_object_get(line, "ns"));
    else if (strcmp(type, "done") == 0)
        study->finished = true;
    else
        return BE_FAIL(error, BE_FAILED, "there is no record of type '%s'", type);
    return BE_OK;
}

be_status be_results_add(be_results *results, json_t *line, be_error *error) {
    BE_TRY(results->header ? add_record(results, line, error) : add_header(results, line, error));
    results->line_count++;
    const char *type = be_json_string_at(line, "type");
    const bool absorbed =
        line != results->header && (strcmp(type, "visit") == 0 || strcmp(type, "withdrawn") == 0 ||
                                    strstr(type, "measurement"));
    return absorbed || json_array_append(results->lines, line) == 0 ? BE_OK : BE_NO_MEMORY(error);
}

static be_status add_text(be_results *results, const char *text, size_t length, be_error *error) {
    if (strspn(text, " \t\r\n") == length)
        return BE_OK;
    json_error_t syntax;
    json_t *line = json_loadb(text, length, 0, &syntax);
    if (!line && results->header && text[length - 1] != '\n')
        return BE_OK;
    if (!line)
        return BE_FAIL(
            error, BE_FAILED, "not valid JSON: %s%s", syntax.text,
            results->header ? "" : ". Results are needed here: not a profile, and not compressed.");
    const be_status status = be_results_add(results, line, error);
    json_decref(line);
    return status;
}

static int by_place(const void *left, const void *right) {
    const be_measurement *a = left, *b = right;
    if ((a->stage == BE_STAGE_GRID) != (b->stage == BE_STAGE_GRID))
        return a->stage == BE_STAGE_GRID ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->race != b->race ? a->race - b->race : a->number - b->number;
}

be_study be_study_group(const be_study *study, const char *group) {
    be_study part = *study;
    while (part.count && strcmp(part.measurements->group, group) != 0)
        part.measurements++, part.count--;
    size_t count = 0;
    while (count < part.count && strcmp(part.measurements[count].group, group) == 0)
        count++;
    part.count = count;
    return part;
}

static void sort_searched(const be_study *study) {
    BE_EACH_PATTERN(pattern, study) {
        for (be_study rest = *pattern; rest.count;) {
            const be_study part = be_study_group(&rest, rest.measurements->group);
            if (part.measurements[part.count - 1].samples.searched)
                qsort(part.measurements, part.count, sizeof *part.measurements, by_place);
            rest.measurements += part.count, rest.count -= part.count;
        }
    }
}

void be_study_level(const be_study *study) {
    BE_EACH_PATTERN(pattern, study) {
        be_level(pattern->measurements, pattern->count);
    }
}

void be_results_sort(be_results *results) {
    for (size_t i = 0; i < results->count; i++)
        sort_searched(&results->studies[i]);
}

be_status be_results_read(be_results *results, FILE *stream, off_t from, const char *name,
                          be_error *error) {
    *results = (be_results){0};
    rewind(stream);
    be_status status = BE_OK;
    char *text = NULL;
    size_t capacity = 0, number = 0;
    for (ssize_t length; status == BE_OK && (length = getline(&text, &capacity, stream)) > 0;) {
        const size_t mark = number++ == 0 && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        status = add_text(results, text + mark, (size_t)length - mark, error);
        if (number == 1 && from > length)
            fseeko(stream, from, SEEK_SET);
    }
    free(text);
    be_results_sort(results);
    for (size_t i = 0; i < results->count; i++)
        be_study_level(&results->studies[i]);
    if (status != BE_OK)
        be_error_prefix(error, "%s, line %zu", name, number);
    else if (ferror(stream))
        status = BE_FAIL(error, BE_FAILED, "cannot read %s: %s", name, strerror(errno));
    else if (!results->header)
        status = BE_FAIL(error, BE_FAILED, "%s is empty", name);
    return status;
}

be_path be_results_path(const char *named) {
    struct stat status;
    const bool file = stat(named, &status) == 0 && !S_ISDIR(status.st_mode);
    return be_pathf("%s%s", named, file ? "" : "/" BE_RESULTS_FILE);
}

be_status be_results_load(be_results *results, const char *named, be_error *error) {
    *results = (be_results){0};
    const be_path path = be_results_path(named);
    FILE *stream = fopen(path.text, "re");
    if (!stream)
        return BE_FAIL(
            error, BE_FAILED,
            "cannot open %s: %s. Name a folder that 'experiments' or 'sweep --out' wrote.",
            path.text, strerror(errno));
    const be_status status = be_results_read(results, stream, 0, path.text, error);
    fclose(stream);
    return status;
}

void be_results_free(be_results *results) {
    for (size_t i = 0; i < results->count; i++)
        free_study(&results->studies[i]);
    free(results->studies);
    json_decref(results->lines);
    json_decref(results->texts);
    *results = (be_results){0};
}

const be_study *be_results_find(const be_results *results, const char *name) {
    for (size_t i = 0; i < results->count; i++)
        if (strcmp(results->studies[i].name, name) == 0)
            return &results->studies[i];
    return NULL;
}

const json_t *be_results_failure(const be_results *results) {
    for (size_t i = 0; i < results->count; i++)
        if (be_study_failure(&results->studies[i]))
            return be_study_failure(&results->studies[i]);
    return NULL;
}

const be_measurement *be_study_find(const be_study *study, const char *group, const char *label) {
    BE_EACH_MEASUREMENT(m, study) {
        if (strcmp(m->group, group) == 0 && strcmp(m->label, label) == 0)
            return m;
    }
    return NULL;
}

unsigned be_next_process(const be_study *study) {
    unsigned next = 0;
    BE_EACH_PATTERN(pattern, study) {
        BE_EACH_MEASUREMENT(m, pattern) {
            next = BE_MAX(next, m->samples.process[m->samples.count - 1] + 1U);
        }
    }
    return next;
}

const be_measurement *be_race_find(const be_study *study, int race, int number) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race == race && m->number == number)
            return m;
    }
    return NULL;
}

const json_t *be_study_failure(const be_study *study) {
    const json_t *note;
    BE_JSON_EACH(note, study->notes) {
        if (strcmp(be_json_string_at(note, "type"), "failed") == 0)
            return note;
    }
    return NULL;
}

bool be_study_is_spoilt(const be_study *study) {
    const json_t *note;
    BE_JSON_EACH(note, study->notes) {
        if (strcmp(be_json_string_at(note, "what"), study->name) == 0)
            return true;
    }
    return false;
}
