#include "subjects/command/regions.h"

#include "harness/trace/probe.h"
#include "stats/regions.h"
#include "subjects/command/empty_region.h"

#include <stdlib.h>

enum { MOST_ROUNDS = 9 };

/* One region, at each thread count and in each round. */
typedef struct watched {
    struct watched *next;
    json_t *place;
    be_path runtime;
    be_region counts[][MOST_ROUNDS];
} watched;

typedef struct watcher {
    be_runner *runner;
    size_t winner, knob, counts;
    watched *regions;
    unsigned rounds;
    bool loaded, full, failed[BE_MAX_LIST];
} watcher;

static be_setting setting_at(const watcher *w, size_t count) {
    const be_program *program = w->runner->program;
    return be_setting_of(program, be_knob_set(program->space, w->winner, w->knob, count),
                         be_program_size(program));
}

static unsigned threads_at(const watcher *w, size_t count) {
    const be_setting setting = setting_at(w, count);
    return be_space_config(setting.space, setting.combination).threads;
}

static be_status collect(watcher *w, size_t count, const be_trace *trace, be_error *error) {
    w->loaded |= trace->table->process_count > 0;
    w->full |= trace->table->region_count == BE_MOST_REGIONS;
    BE_EACH_LINE(line, trace) {
        if (line->kind != BE_OPENMP)
            continue;
        const be_region region = be_region_of(trace, line);
        watched *own = w->regions;
        while (own && strcmp(be_json_string_at(own->place, "key"), line->key) != 0)
            own = own->next;
        if (!own) {
            if (!(own = calloc(1, sizeof *own + w->counts * sizeof *own->counts)))
                return BE_NO_MEMORY(error);
            own->place = json_deep_copy(line->place), own->runtime = be_pathf("%s", region.runtime);
            own->next = w->regions, w->regions = own;
        }
        own->counts[count][w->rounds] = region;
    }
    return BE_OK;
}

static be_status watch_run(watcher *w, size_t count, be_probe_run *run, be_error *error) {
    be_bench *bench = w->runner->bench;
    be_launch launch = {
        .setting = setting_at(w, count), .surround = be_probe_surround, .context = run};
    const be_text subject =
        be_textf("the regions with %s",
                 be_space_label(launch.setting.space, launch.setting.combination).text);
    be_bench_progress(bench, subject.text);
    be_error cause;
    w->failed[count] = be_launch_run(w->runner->launcher, &launch, &cause) != BE_OK;
    be_probe_finish(run, launch.start_ns, launch.elapsed_ns);
    BE_TRY(be_probe_read(run, error));
    BE_TRY(collect(w, count, &run->trace, error));
    return w->failed[count]
               ? be_journal_note(bench->journal, BE_FAILED, subject.text, cause.message, error)
               : BE_OK;
}

static be_status watch_round(watcher *w, be_error *error) {
    be_bench *bench = w->runner->bench;
    size_t order[BE_MAX_LIST] = {0};
    be_random_order(&bench->order, order, w->counts);
    be_status status = BE_OK;
    for (const size_t *count = order; status == BE_OK && count < order + w->counts; count++) {
        if ((w->failed[*count] |= !be_race_find(be_journal_study(bench->journal), BE_SEARCH_RACE,
                                                (int)setting_at(w, *count).combination)))
            continue;
        be_probe_run run;
        status = be_probe_open(&run, true, error);
        if (status == BE_OK)
            status = watch_run(w, *count, &run, error);
        be_probe_close(&run);
    }
    return status;
}

/* For each count, what an empty region costs on this runtime, and what it costs more to change to
 * that team from the widest and back. GNU's runtime ends and creates threads for that. */
static json_t *fork_costs(const watcher *w, const char *runtime) {
    json_t *costs = json_array();
    const unsigned widest = threads_at(w, w->counts - 1);
    double widest_ns = 0;
    for (size_t count = w->counts; count-- > 0;) {
        const be_setting setting = setting_at(w, count);
        const unsigned threads = threads_at(w, count);
        const double empty_ns = be_empty_region_ns(runtime, &setting, 0, threads);
        widest_ns = threads == widest ? empty_ns : widest_ns;
        const double turn_ns = threads > 1 && threads < widest
                                   ? be_empty_region_ns(runtime, &setting, widest, threads)
                                   : 0;
        json_array_insert_new(costs, 0,
                              json_pack("{sf sf}", "empty_ns", empty_ns, "resize_ns",
                                        fmax(0, turn_ns - empty_ns - widest_ns)));
    }
    return costs;
}

static const be_region *middle_round(const be_region *rounds, unsigned count) {
    double totals_ns[MOST_ROUNDS];
    for (unsigned i = 0; i < count; i++)
        totals_ns[i] = be_lengths_ns(&rounds[i].lengths);
    be_middle(totals_ns, count);
    while (be_lengths_ns(&rounds->lengths) != totals_ns[(count - 1) / 2])
        rounds++;
    return rounds;
}

static json_t *region_to_json(const watcher *w, const watched *region, json_t *runtimes) {
    if (!json_object_get(runtimes, region->runtime.text))
        json_object_set_new_nocheck(runtimes, region->runtime.text,
                                    fork_costs(w, region->runtime.text));
    const be_region *serial = middle_round(region->counts[0], w->rounds);
    json_t *json = json_copy(region->place), *counts = json_array();
    for (size_t count = 0; count < w->counts; count++) {
        if (w->failed[count])
            continue;
        const be_region *own = middle_round(region->counts[count], w->rounds);
        const be_serial_gain gain = w->failed[0] || count == 0
                                        ? (be_serial_gain){0}
                                        : be_gain_of_serial(&serial->lengths, &own->lengths);
        json_t *figures =
            json_pack("{si sI sI sf sf sf sf}", "threads", (int)threads_at(w, count), "calls",
                      (json_int_t)round(own->calls), "streaks", (json_int_t)round(own->streaks),
                      "time_ns", be_lengths_ns(&own->lengths), "serial_gain_ns", gain.gain_ns,
                      "serial_share", gain.share, "serial_below_ns", gain.below_ns);
        json_object_update(figures,
                           json_array_get(json_object_get(runtimes, region->runtime.text), count));
        json_array_append_new(counts, figures);
    }
    json_object_del(json, "key"), json_object_del(json, "editable");
    json_object_update_new(json, json_pack("{si so}", "own_threads",
                                           serial->own_threads > 1 ? (int)serial->own_threads : 0,
                                           "by_threads", counts));
    return json;
}

static be_status watch(watcher *w, be_error *error) {
    be_bench *bench = w->runner->bench;
    for (double round_ns = 0; w->rounds < BE_LEAST_WATCHED_ROUNDS ||
                              (w->rounds < MOST_ROUNDS && round_ns < be_bench_left_ns(bench));
         w->rounds++) {
        const int64_t start_ns = be_now_ns();
        BE_TRY(watch_round(w, error));
        round_ns = be_since_ns(start_ns);
    }
    json_t *regions = json_array(), *runtimes = json_object();
    for (const watched *region = w->regions; region; region = region->next)
        json_array_append_new(regions, region_to_json(w, region, runtimes));
    json_decref(runtimes);
    BE_TRY(be_bench_facts(
        bench, json_pack("{so sb}", "regions", regions, "probe_loaded", w->loaded), error));
    return w->full ? be_journal_note(bench->journal, BE_UNAVAILABLE, "some regions",
                                     be_textf("at most %d are watched, in all processes together",
                                              BE_MOST_REGIONS)
                                         .text,
                                     error)
                   : BE_OK;
}

be_status be_watch_regions(be_runner *runner, size_t winner, be_error *error) {
    const json_t *space = runner->program->space;
    const size_t knob = (size_t)be_space_find(space, BE_THREADS_KNOB);
    watcher w = {
        .runner = runner, .winner = winner, .knob = knob, .counts = be_knob_count(space, knob)};
    const be_status status = watch(&w, error);
    for (watched *next; w.regions; w.regions = next) {
        next = w.regions->next;
        json_decref(w.regions->place), free(w.regions);
    }
    return status;
}
