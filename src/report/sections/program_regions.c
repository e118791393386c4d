#include "report/sections/program_regions.h"

#include "records/place.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"
#include "report/sections/program_figures.h"
#include "stats/faster.h"
#include "stats/winner.h"

#include <stdlib.h>

enum { MOST_ROWS = 25 };

/* Of the run. An edit that saves less could not be told from noise. */
static const double least_share = 0.005;

typedef struct verdict {
    const json_t *region;
    double calls, ns, serial_ns, forking_ns, gain_ns;
    unsigned threads, best_threads;
    bool slower;
    be_text clause; /* empty: leave it as it is */
} verdict;

static unsigned threads_in(const json_t *count) {
    return (unsigned)fmin(fmax(be_json_number_at(count, "threads"), 0), BE_POOL_MAX_THREADS);
}

/* With the cost of changing the team's size whenever the region follows another. */
static double edited_ns(const json_t *count) {
    return be_json_number_at(count, "time_ns") +
           be_json_number_at(count, "streaks") * be_json_number_at(count, "resize_ns");
}

static const json_t *fewest_of_the_best(const json_t *counts) {
    const json_t *count;
    double least_ns = INFINITY;
    BE_JSON_EACH(count, counts) {
        if (be_json_number_at(count, "calls") > 0)
            least_ns = fmin(least_ns, edited_ns(count));
    }
    BE_JSON_EACH(count, counts) {
        if (be_json_number_at(count, "calls") > 0 &&
            be_outcome_of_medians(edited_ns(count), least_ns) != BE_SLOWER)
            return count;
    }
    return NULL;
}

static void choose_clause(verdict *v, const json_t *best, const json_t *widest, double run_ns) {
    const double fewer_ns = v->ns - edited_ns(best),
                 some_ns = be_json_number_at(widest, "serial_gain_ns"),
                 share = be_json_number_at(widest, "serial_share"),
                 least_ns = fmax(v->ns * (1 - 1 / BE_NO_WORSE_MARGIN), least_share * run_ns);
    if (share < 1 && some_ns > fewer_ns + least_ns) {
        v->gain_ns = some_ns;
        v->clause = be_textf("%s, false for the %s%% of its calls that take up to %s serially",
                             be_serial_clause(v->region, false), be_format_number(100 * share).text,
                             be_format_ns(be_json_number_at(widest, "serial_below_ns")).text);
    } else if (fewer_ns > least_ns) {
        v->gain_ns = fewer_ns;
        v->clause = v->best_threads == 1 ? be_textf("%s", be_serial_clause(v->region, true))
                                         : be_textf("num_threads(%u)", v->best_threads);
    }
}

static verdict judge(const json_t *region, double run_ns) {
    const json_t *counts = json_object_get(region, "by_threads"),
                 *serial = json_array_get(counts, 0),
                 *widest = json_array_get(counts, json_array_size(counts) - 1),
                 *best = fewest_of_the_best(counts);
    const unsigned own =
        (unsigned)fmin(fmax(be_json_number_at(region, "own_threads"), 0), BE_POOL_MAX_THREADS);
    verdict v = {.region = region,
                 .calls = be_json_number_at(widest, "calls"),
                 .ns = be_json_number_at(widest, "time_ns"),
                 .serial_ns =
                     threads_in(serial) == 1 && !own ? be_json_number_at(serial, "time_ns") : 0,
                 .threads = threads_in(widest),
                 .best_threads = own ? own : threads_in(best)};
    v.forking_ns = fmin(v.ns, v.calls * be_json_number_at(widest, "empty_ns"));
    if (best && !own)
        choose_clause(&v, best, widest, run_ns);
    v.slower =
        v.gain_ns > 0 && v.serial_ns > 0 && be_outcome_of_medians(v.ns, v.serial_ns) == BE_SLOWER;
    return v;
}

static int most_telling_first(const void *left, const void *right) {
    const verdict *a = left, *b = right;
    if (a->slower != b->slower)
        return b->slower - a->slower;
    return a->gain_ns != b->gain_ns ? (a->gain_ns < b->gain_ns) - (a->gain_ns > b->gain_ns)
                                    : (a->ns < b->ns) - (a->ns > b->ns);
}

static json_t *to_json(const verdict *v) {
    json_t *json = json_deep_copy(v->region);
    json_object_update_new(
        json, json_pack("{sI sf so sf si sb ss? sf}", "calls",
                        (json_int_t)fmin(fmax(v->calls, 0), 1e15), "time_ns", v->ns, "call_ns",
                        be_json_number(v->ns / v->calls), "forking_ns", v->forking_ns,
                        "best_threads", (int)v->best_threads, "slower_than_serial", v->slower,
                        "advice", *v->clause.text ? v->clause.text : NULL, "gain_ns", v->gain_ns));
    return json;
}

/* The command's time on the most threads, with the winner's other knobs; 0 if it is unknown. */
static double widest_run_ns(const be_study *study, const be_measurement *winner) {
    const be_measurement *widest = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race <= BE_SEARCH_RACE && be_has_knobs_of(be_program_space(study), m, winner) &&
            (!widest || m->config.threads > widest->config.threads))
            widest = m;
    }
    return widest && !be_has_metric(study) ? widest->time.median : 0;
}

/* Why no edit is advised; empty if they are. */
static be_text objection(const verdict *all, size_t count, const be_measurement *winner,
                         double run_ns, bool calm) {
    double gain_ns = 0;
    for (size_t i = 0; i < count; i++)
        gain_ns += all[i].gain_ns;
    if (!calm)
        return (be_text){"no edit of a region is advised from these disturbed runs"};
    if (gain_ns == 0)
        return (be_text){"no region would gain from fewer threads"};
    if (run_ns > 0 && winner->config.threads < all->threads &&
        be_outcome_of_medians(run_ns - gain_ns, winner->time.median) != BE_FASTER)
        return be_textf(
            "no edit of its regions is advised: on %u threads all of them together would "
            "save an estimated %s, which does not beat %u thread%s",
            all->threads, be_format_ns(gain_ns).text, winner->config.threads,
            winner->config.threads == 1 ? "" : "s");
    return (be_text){""};
}

static be_text advice_cell(const verdict *v) {
    if (v->gain_ns > 0)
        return be_textf("try %.200s, to save about %s", v->clause.text,
                        be_format_ns(v->gain_ns).text);
    return be_textf("%s", be_json_number_at(v->region, "own_threads") > 0
                              ? "it sets its own threads"
                          : v->best_threads < v->threads ? "too little to gain"
                                                         : "leave it");
}

static be_path whole_place(const json_t *region) {
    const char *file = be_json_string_at(region, "file");
    return be_pathf("%.*s%s", (int)(basename(file) - file), file,
                    be_place_in_function(region).text);
}

static void present(be_section *section, const verdict *all, size_t count) {
    json_t *rows = be_table(
        section,
        be_textf("%s OpenMP regions on %u threads, for one run; those that lose to serial first%s",
                 count > MOST_ROWS ? be_textf("%d of its %zu", MOST_ROWS, count).text : "Its",
                 all->threads, count > MOST_ROWS ? ". --json lists all" : "")
            .text,
        "region\tcalls\ttime\tforking\ton 1 thread\tbest threads\tadvice, with an estimate");
    be_rows chart = {.x = {.label = "speed-up over one thread", .unit = BE_UNIT_TIMES},

                     .level = 1,
                     .kinds = {"worth an edit", "the others"},
                     .colours = {BE_ROSE, BE_INDIGO}};
    double gain_ns = 0;
    for (const verdict *v = all; v < all + count; v++) {
        json_array_append_new(json_object_get(section->findings, "regions"), to_json(v));
        gain_ns += v->gain_ns;
        if (v >= all + MOST_ROWS)
            continue;
        be_row(rows, "%s\t%s\t%s\t%s\t%s\t%u\t%s", whole_place(v->region).text,
               be_format_count(v->calls).text, be_format_ns(v->ns).text,
               be_format_ns(v->forking_ns).text,
               v->serial_ns > 0 ? be_format_ns(v->serial_ns).text : "–", v->best_threads,
               advice_cell(v).text);
        if (v->gain_ns > 0)
            be_restate(section, "%s%s: try %s, to save an estimated %s a run",
                       be_place_in_function(v->region).text,
                       v->slower ? " is slower than serial" : "", v->clause.text,
                       be_format_ns(v->gain_ns).text);
        if (v->serial_ns > 0 && v->ns > 0)
            be_rows_add(&chart,
                        (be_chart_row){.label = be_place_in_function(v->region),
                                       .note = be_textf("%s×, in %s",
                                                        be_format_number(v->serial_ns / v->ns).text,
                                                        be_format_ns(v->ns).text),
                                       .colour = v->gain_ns > 0 ? BE_ROSE : BE_INDIGO,
                                       .value = be_exactly(v->serial_ns / v->ns)});
    }
    if (gain_ns > 0)
        be_headline(section,
                    "the edits of regions together save an estimated %s a run on %u threads. First "
                    "check each region for per-thread "
                    "data that is sized or summed by omp_get_max_threads(): a smaller team can "
                    "then give wrong answers",
                    be_format_ns(gain_ns).text, all->threads);
    be_rows_draw(&chart, section, "regions",
                 be_textf("Each region on %u threads against one", all->threads).text);
}

void be_present_regions(be_section *section, const be_measurement *winner, bool calm) {
    const json_t *facts = section->study->facts, *regions = json_object_get(facts, "regions");
    if (!regions)
        return;
    const size_t count = json_array_size(regions);
    json_object_set_new(section->findings, "regions", json_array());
    if (count == 0) {
        be_headline(section,
                    json_is_true(json_object_get(facts, "probe_loaded"))
                        ? "it ran no OpenMP parallel regions. If it has some, they are in a "
                          "program that is linked statically, or started with LD_PRELOAD cleared"
                        : "no regions can be watched: it is a static binary, or setuid. Link it "
                          "without -static");
        return;
    }
    verdict *all = calloc(count, sizeof *all);
    if (!all)
        return;
    const double run_ns = widest_run_ns(section->study, winner);
    for (size_t i = 0; i < count; i++)
        all[i] = judge(json_array_get(regions, i), run_ns);
    qsort(all, count, sizeof *all, most_telling_first);
    const be_text why_not = objection(all, count, winner, run_ns, calm);
    for (size_t i = 0; *why_not.text && i < count; i++)
        all[i].gain_ns = 0, *all[i].clause.text = '\0';
    present(section, all, count);
    if (*why_not.text)
        be_headline(section, "%s", why_not.text);
    free(all);
}
