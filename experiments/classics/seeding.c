/* The same data made again and again, each time in a process of its own. */
#include "base/child.h"
#include "base/seed.h"
#include "experiments/experiment.h"
#include "kernels/workloads.h"
#include "report/rows.h"

#include <stdlib.h>
#include <time.h>

enum { ITEMS = 1 << 17, SHOWN = 32, SHADES = 4 };
typedef enum source { UNSEEDED, CLOCK_SEEDED, EACH_THREAD, OURS } source;

/* Two runs, and what to say if their data is the same and if it is not. */
typedef struct lesson {
    const char *name;
    source source;
    bool more_threads, drawn, replayed;
    const char *same, *different;
} lesson;

static const lesson lessons[] = {
    {"a fixed seed", OURS, .same = "a fixed seed gives the same data on every run",
     .different = "a fixed seed did NOT repeat its data"},
    {"a seed from the system", OURS, .drawn = true,
     .same = "two seeds from the system gave the same data",
     .different = "--seed random gives other data on each run"},
    {"a recorded seed", OURS, .drawn = true, .replayed = true,
     .same = "the seed that such a run records replays its data",
     .different = "a recorded seed did NOT replay its data"},
    {"a number for each index", OURS, .more_threads = true,
     .same = "each number depends on the seed and its index alone, so the thread count does not "
             "change the data",
     .different = "the thread count DID change the data"},
    {"a generator in each thread", EACH_THREAD, .more_threads = true,
     .same =
         "with a generator in each thread, the data happened not to change with the thread count",
     .different = "with a generator in each thread, the data changes with the thread count"},
    {"rand(), never seeded", UNSEEDED,
     .same = "rand() without a seed gives the same numbers in every process",
     .different = "rand() without a seed gave other numbers in each process here"},
    {"srand(time(NULL))", CLOCK_SEEDED,
     .same =
         "srand(time(NULL)) gave two processes the same numbers, as they started within one second",
     .different = "srand(time(NULL)) gave two processes other numbers only because the second "
                  "changed between them"},
};

typedef struct trial {
    const be_bench *bench;
    source source;
    uint64_t seed;
    unsigned threads;
    float *values;
} trial;

typedef struct outcome {
    uint64_t digest;
    char shades[SHOWN + 1];
} outcome;

static void fill_by_thread(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    const trial *t = context;
    unsigned state = (unsigned)t->seed + worker;
    for (uint64_t i = begin; i < end; i++)
        t->values[i] = 1 + (float)(rand_r(&state) >> 21) / 1024;
}

static void fill_mistakenly(trial *t, const be_task *task) {
    if (t->source == CLOCK_SEEDED)
        srand((unsigned)time(NULL));
    for (size_t i = 0; t->source != EACH_THREAD && i < ITEMS; i++)
        t->values[i] = 1 + (float)(rand() >> 21) / 1024;
    if (t->source == EACH_THREAD)
        be_task_help(task, ITEMS, fill_by_thread, t);
}

/* Ours is the very code that makes the data for `reduce`. Its values lie in [1, 2). */
static be_status generate(void *context, void *reply, be_error *error) {
    trial *t = context;
    outcome *found = reply;
    const be_problem problem = be_problem_of(&be_workload_reduce, t->seed, t->bench->isa);
    be_task task;
    t->bench->rig->machine.usable_cpus = t->threads; /* two threads even on one CPU */
    BE_TRY(be_task_plan(&task, t->bench->rig, &problem, ITEMS, error));
    BE_TRY(be_task_open(&task, t->threads, BE_PIN_NONE, error));
    t->values = task.job.buffers[0];
    if (t->source != OURS)
        fill_mistakenly(t, &task);
    for (size_t i = 0; i < ITEMS; i++)
        found->digest = be_mix(found->digest + (uint64_t)(t->values[i] * 0x1p23F));
    for (size_t i = 0; i < SHOWN; i++)
        found->shades[i] = (char)('0' + (int)((t->values[i * (ITEMS / SHOWN)] - 1) * SHADES));
    be_task_close(&task);
    return BE_OK;
}

static be_status run_twice(be_bench *bench, const lesson *l, json_t *runs, be_error *error) {
    trial t = {.bench = bench, .source = l->source, .seed = bench->seed, .threads = 1};
    for (int run = 0; run < 2; run++) {
        if (l->drawn && (run == 0 || !l->replayed))
            BE_TRY(be_draw_seed(&t.seed, error));
        if (l->more_threads && run == 1)
            t.threads = BE_MAX(2, bench->rig->machine.usable_cpus);
        outcome found;
        BE_TRY(be_child_run(
            &(be_child){
                .body = generate, .context = &t, .reply = &found, .reply_bytes = sizeof found},
            error));
        const be_text how = l->more_threads ? be_textf("%u thread%s", t.threads, run ? "s" : "")
                            : l->replayed && run ? be_textf("replayed")
                                                 : be_textf("run %d", run + 1);
        json_array_append_new(
            runs,
            json_pack("{ss so ss so}", "how", how.text, "digest",
                      json_sprintf("%016llx", (unsigned long long)found.digest), "shades",
                      found.shades, "seed",
                      l->source >= EACH_THREAD ? json_integer((json_int_t)t.seed) : json_null()));
    }
    return be_bench_facts(bench, json_pack("{sO}", l->name, runs), error);
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    for (size_t i = 0; i < BE_COUNT(lessons); i++) {
        json_t *runs = json_array();
        const be_status status = run_twice(bench, &lessons[i], runs, error);
        json_decref(runs);
        BE_TRY(status);
    }
    return BE_OK;
}

static void present(be_section *section) {
    be_rows chart = {.x = {.label = "32 of the numbers, evenly spaced", .scale = BE_SCALE_LINEAR},
                     .note_heading = "all the data",
                     .kinds = {"1 to 1.25", "1.25 to 1.5", "1.5 to 1.75", "1.75 to 2"}};
    json_t *rows = be_table(section, "Each run", "source\trun\tseed\tdigest of the data");
    for (const lesson *l = lessons; l < lessons + BE_COUNT(lessons); l++) {
        const json_t *runs = json_object_get(section->study->facts, l->name), *run;
        if (json_array_size(runs) != 2)
            continue;
        const bool same = strcmp(be_json_string_at(json_array_get(runs, 0), "digest"),
                                 be_json_string_at(json_array_get(runs, 1), "digest")) == 0;
        BE_JSON_EACH(run, runs) {
            const json_t *seed = json_object_get(run, "seed");
            be_rows_add(
                &chart,
                (be_chart_row){.label = be_textf("%s: %s", l->name, be_json_string_at(run, "how")),
                               .note = be_textf("%s", run == json_array_get(runs, 0) ? ""
                                                      : same                         ? "the same"
                                                             : "different")});
            for (const char *shade = be_json_string_at(run, "shades"); *shade; shade++)
                be_rows_stack(&chart, (size_t)(*shade & (SHADES - 1)), 1);
            be_row(rows, "%s\t%s\t%s\t%s", l->name, be_json_string_at(run, "how"),
                   json_is_integer(seed)
                       ? be_textf("%lld", (long long)json_integer_value(seed)).text
                       : "",
                   be_json_string_at(run, "digest"));
        }
        (l == lessons ? be_headline : be_remark)(section, "%s", same ? l->same : l->different);
    }
    be_rows_draw(&chart, section, "", "The same data, or not: each row is one process");
}

const be_experiment be_experiment_seeding = {
    .name = "seeding",
    .question = "When does random data repeat, and when should it?",
    .seconds = 1,
    .measure = measure,
    .present = present,
};
