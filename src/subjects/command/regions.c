#include "subjects/command/regions.h"

#include "base/clock.h"
#include "harness/process/child.h"
#include "stats/regions.h"
#include "subjects/command/locate.h"
#include "subjects/command/variables.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The probe is built first, and kept in the program, which then needs no other file. */
__asm__(".pushsection .rodata\nprobe_start:\n.incbin \"probe.so\"\nprobe_end:\n.popsection");
extern const char probe_start[] __attribute__((visibility("hidden"))),
    probe_end[] __attribute__((visibility("hidden")));

enum { MOST_ROUNDS = 9, EMPTY_REGIONS = 2000 };

/* One region at one thread count, in each round. */
typedef struct watched {
    be_call_lengths rounds[MOST_ROUNDS];
    unsigned own_threads;
} watched;

typedef struct watcher {
    be_runner *runner;
    size_t winner, knob, counts;
    int probe_file, table_file;
    pid_t pid;
    be_probe_table *table;
    watched *regions[BE_MOST_REGIONS]; /* for each, NULL or one for each count */
    unsigned rounds;
    bool failed[BE_MAX_LIST];
} watcher;

/* Both are files in memory, which no mount option can forbid and no crash can leave behind. */
static void surround(void *context) {
    const watcher *w = context;
    const char *others = getenv("LD_PRELOAD");
    setenv("LD_PRELOAD",
           be_pathf("/proc/%d/fd/%d %s", (int)w->pid, w->probe_file, others ? others : "").text, 1);
    setenv(BE_PROBE_VARIABLE, be_textf("/proc/%d/fd/%d", (int)w->pid, w->table_file).text, 1);
}

static be_setting setting_at(const watcher *w, size_t count) {
    const be_program *program = w->runner->program;
    return be_setting_of(program, be_knob_set(program->space, w->winner, w->knob, count),
                         be_program_size(program));
}

static be_status collect(watcher *w, size_t count, double tick_ns, be_error *error) {
    for (size_t i = 0; i < BE_MOST_REGIONS; i++) {
        be_probe_region *region = &w->table->regions[i];
        if (!region->key)
            continue;
        if (!w->regions[i] && !(w->regions[i] = calloc(w->counts, sizeof(watched))))
            return BE_NO_MEMORY(error);
        watched *seen = &w->regions[i][count];
        seen->own_threads = atomic_exchange(&region->own_threads, 0);
        for (int step = 0; step < BE_PROBE_STEPS; step++) {
            const int bin = step >> (BE_STEP_BITS - 1), steps = 1 << BE_STEP_BITS;
            const double calls = (double)atomic_exchange(&region->calls[step], 0);
            seen->rounds[w->rounds].calls[bin] += calls;
            seen->rounds[w->rounds].ns[bin] +=
                calls * tick_ns * ldexp(1 + (step % steps + 0.5) / steps, step >> BE_STEP_BITS);
        }
    }
    return BE_OK;
}

static be_status watch_round(watcher *w, be_error *error) {
    be_bench *bench = w->runner->bench;
    size_t order[BE_MAX_LIST] = {0};
    be_random_order(&bench->order, order, w->counts);
    for (const size_t *count = order; count < order + w->counts; count++) {
        be_launch launch = {.setting = setting_at(w, *count), .surround = surround, .context = w};
        if ((w->failed[*count] |= !be_race_find(be_journal_study(bench->journal), BE_SEARCH_RACE,
                                                (int)launch.setting.combination)))
            continue;
        const be_text subject =
            be_textf("the regions with %s",
                     be_space_label(launch.setting.space, launch.setting.combination).text);
        be_bench_progress(bench, subject.text);
        be_error cause;
        const int64_t start_ns = be_now_ns();
        const uint64_t start = be_ticks();
        w->failed[*count] = be_launch_run(w->runner->launcher, &launch, &cause) != BE_OK;
        BE_TRY(collect(w, *count, be_since_ns(start_ns) / (double)(be_ticks() - start), error));
        if (w->failed[*count])
            BE_TRY(be_journal_note(bench->journal, BE_FAILED, subject.text, cause.message, error));
    }
    return BE_OK;
}

typedef struct empty_trial {
    const char *runtime;
    be_setting setting;
} empty_trial;

static void do_nothing(void *data) {
    (void)data;
}

/* LLVM's runtime has GNU's entry too. */
static be_status time_empty_regions(void *context, void *reply, be_error *error) {
    const empty_trial *trial = context;
    BE_TRY(be_set_variables(&trial->setting, error));
    void *library = dlopen(trial->runtime, RTLD_NOW);
    void (*parallel)(void (*)(void *), void *, unsigned, unsigned) = NULL;
    *(void **)&parallel = library ? dlsym(library, "GOMP_parallel") : NULL;
    double times_ns[EMPTY_REGIONS];
    size_t count = 0;
    for (const int64_t start_ns = be_now_ns(); parallel && be_since_ns(start_ns) < 30e6; count++) {
        const int64_t call_ns = be_now_ns();
        parallel(do_nothing, NULL, 0, 0);
        times_ns[count % EMPTY_REGIONS] = be_since_ns(call_ns);
    }
    *(double *)reply = count ? be_middle(times_ns, BE_MIN(count, EMPTY_REGIONS)) : 0;
    return BE_OK;
}

/* What an empty region costs on this runtime at each count; 0 where that cannot be had. */
static json_t *fork_costs(const watcher *w, const char *runtime) {
    json_t *costs = json_array();
    for (size_t count = 0; count < w->counts; count++) {
        double ns = 0;
        be_child_run(&(be_child){.body = time_empty_regions,
                                 .context = &(empty_trial){runtime, setting_at(w, count)},
                                 .reply = &ns,
                                 .reply_bytes = sizeof ns,
                                 .timeout_ns = 10e9},
                     &(be_error){""});
        json_array_append_new(costs, json_real(ns));
    }
    return costs;
}

static const be_call_lengths *middle_round(const watched *seen, unsigned rounds) {
    double totals_ns[MOST_ROUNDS];
    for (unsigned i = 0; i < rounds; i++)
        totals_ns[i] = be_lengths_ns(&seen->rounds[i]);
    be_middle(totals_ns, rounds);
    const be_call_lengths *round = seen->rounds;
    while (be_lengths_ns(round) != totals_ns[(rounds - 1) / 2])
        round++;
    return round;
}

static json_t *region_to_json(const watcher *w, size_t index, json_t *runtimes) {
    const be_probe_region *region = &w->table->regions[index];
    const be_path runtime = be_pathf("%.*s", BE_PROBE_TEXT - 1, region->runtime);
    if (!json_object_get(runtimes, runtime.text))
        json_object_set_new_nocheck(runtimes, runtime.text, fork_costs(w, runtime.text));
    json_t *json = be_locate_region(region), *counts = json_array();
    const watched *seen = w->regions[index];
    for (size_t count = 0; count < w->counts; count++) {
        if (w->failed[count])
            continue;
        const be_setting setting = setting_at(w, count);
        const be_call_lengths *own = middle_round(&seen[count], w->rounds);
        const be_serial_gain gain = w->failed[0] || count == 0
                                        ? (be_serial_gain){0}
                                        : be_gain_of_serial(middle_round(seen, w->rounds), own);
        json_array_append_new(
            counts,
            json_pack("{si sI sf sO sf sf sf}", "threads",
                      (int)be_space_config(setting.space, setting.combination).threads, "calls",
                      (json_int_t)be_lengths_calls(own), "time_ns", be_lengths_ns(own), "empty_ns",
                      json_array_get(json_object_get(runtimes, runtime.text), count),
                      "serial_gain_ns", gain.gain_ns, "serial_share", gain.share, "serial_below_ns",
                      gain.below_ns));
    }
    json_object_update_new(json, json_pack("{si so}", "own_threads",
                                           seen->own_threads > 1 ? (int)seen->own_threads : 0,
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
    for (size_t i = 0; i < BE_MOST_REGIONS; i++)
        if (w->regions[i])
            json_array_append_new(regions, region_to_json(w, i, runtimes));
    json_decref(runtimes);
    BE_TRY(be_bench_facts(
        bench, json_pack("{so sb}", "regions", regions, "probe_loaded", w->table->processes > 0),
        error));
    return w->table->full
               ? be_journal_note(bench->journal, BE_UNAVAILABLE, "some regions",
                                 be_textf("at most %d are watched", BE_MOST_REGIONS).text, error)
               : BE_OK;
}

be_status be_watch_regions(be_runner *runner, size_t winner, be_error *error) {
    const json_t *space = runner->program->space;
    const size_t knob = (size_t)be_space_find(space, BE_THREADS_KNOB);
    watcher w = {.runner = runner,
                 .winner = winner,
                 .knob = knob,
                 .counts = be_knob_count(space, knob),
                 .pid = getpid(),
                 .probe_file = memfd_create("probe", MFD_CLOEXEC),
                 .table_file = memfd_create("regions", MFD_CLOEXEC)};
    const ssize_t bytes = (ssize_t)((uintptr_t)probe_end - (uintptr_t)probe_start);
    const bool ready = write(w.probe_file, probe_start, (size_t)bytes) == bytes &&
                       ftruncate(w.table_file, sizeof *w.table) == 0 &&
                       (w.table = mmap(NULL, sizeof *w.table, PROT_READ | PROT_WRITE, MAP_SHARED,
                                       w.table_file, 0)) != MAP_FAILED;
    const be_status status =
        ready ? watch(&w, error)
              : BE_FAIL(error, BE_FAILED, "cannot set up the probe for --regions: %s",
                        strerror(errno));
    for (size_t i = 0; i < BE_MOST_REGIONS; i++)
        free(w.regions[i]);
    if (ready)
        munmap(w.table, sizeof *w.table);
    close(w.probe_file), close(w.table_file);
    return status;
}
