#include "base/seed.h"
#include "experiments/seeding/records.h"
#include "harness/bench.h"
#include "harness/process/child.h"
#include "kernels/workloads.h"
#include "subjects/workload/dataset.h"

#include <stdlib.h>
#include <time.h>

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

static void fill_mistakenly(trial *t, const be_dataset *data) {
    if (t->source == CLOCK_SEEDED)
        srand((unsigned)time(NULL));
    for (size_t i = 0; t->source != EACH_THREAD && i < ITEMS; i++)
        t->values[i] = 1 + (float)(rand() >> 21) / 1024;
    if (t->source == EACH_THREAD)
        be_dataset_help(data, ITEMS, fill_by_thread, t);
}

/* Ours is the very code that makes the data for `reduce`. Its values lie in [1, 2). */
static be_status generate(void *context, void *reply, be_error *error) {
    trial *t = context;
    outcome *found = reply;
    const be_problem problem = be_problem_of(&be_workload_reduce, t->seed, t->bench->isa);
    be_dataset data;
    t->bench->rig->machine.usable_cpus = t->threads; /* two threads even on one CPU */
    BE_TRY(be_dataset_lay_out(&data, t->bench->rig, &problem, ITEMS, t->threads, error));
    BE_TRY(be_dataset_open(&data, t->threads, BE_PIN_NONE, error));
    t->values = data.storage.job.buffers[0];
    if (t->source != OURS)
        fill_mistakenly(t, &data);
    for (size_t i = 0; i < ITEMS; i++)
        found->digest = be_mix(found->digest + (uint64_t)(t->values[i] * 0x1p23F));
    for (size_t i = 0; i < SHOWN; i++)
        found->shades[i] = (char)('0' + (int)((t->values[i * (ITEMS / SHOWN)] - 1) * SHADES));
    be_dataset_close(&data);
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

be_status be_measure_seeding(be_bench *bench, be_error *error) {
    for (size_t i = 0; i < BE_COUNT(lessons); i++) {
        json_t *runs = json_array();
        const be_status status = run_twice(bench, &lessons[i], runs, error);
        json_decref(runs);
        BE_TRY(status);
    }
    return BE_OK;
}
