#include "harness/start_up.h"

#include "harness/process/gpu_probe.h"

#include <stdlib.h>
#include <string.h>

typedef struct trial {
    const be_start_up *what;
    be_gpu *gpu;
    size_t group, count;
    double (*laps_ns)[BE_MAX_SAMPLES];
} trial;

static be_status in_child(void *context, void *reply, be_error *error) {
    const trial *t = context;
    return t->what->body(t->what->context, t->group, reply, error);
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    trial *t = self;
    const be_start_up *what = t->what;
    double ns[what->lap_count];
    be_child child = {.body = in_child, .context = t, .reply = ns, .reply_bytes = sizeof ns};
    BE_TRY(be_gpu_fresh(t->gpu, &child, error));
    ns[what->exit_lap] = child.exit_ns;
    for (size_t lap = 0; lap < what->lap_count; lap++) {
        *elapsed_ns += lap <= what->exit_lap ? ns[lap] : 0;
        t->laps_ns[lap][t->count] = lap == what->exit_lap + 1 ? *elapsed_ns : ns[lap];
    }
    t->count++;
    return BE_OK;
}

static be_status record(be_bench *bench, const trial *t, be_timed *timed, be_error *error) {
    be_measurement measurement = t->what->like;
    measurement.label = measurement.group = t->what->groups[t->group];
    if (timed->status != BE_OK)
        return be_bench_record(bench, timed, &measurement, error);
    for (size_t lap = 0; lap < t->what->lap_count; lap++) {
        memcpy(timed->samples.ns, t->laps_ns[lap], sizeof timed->samples.ns);
        measurement.label = t->what->laps[lap];
        BE_TRY(be_bench_record(bench, timed, &measurement, error));
    }
    return BE_OK;
}

be_status be_race_start_ups(be_bench *bench, const be_start_up *what, double budget_ns,
                            be_error *error) {
    const size_t count = what->group_count;
    double(*laps_ns)[BE_MAX_SAMPLES] = calloc(count * what->lap_count, sizeof *laps_ns);
    if (!laps_ns)
        return BE_NO_MEMORY(error);
    be_gpu *gpu = &bench->rig->gpu;
    trial trials[count];
    be_timed timed[count];
    for (size_t i = 0; i < count; i++) {
        trials[i] = (trial){what, gpu, i, 0, laps_ns + i * what->lap_count};
        timed[i] = (be_timed){.self = &trials[i], .run = run, .self_timed = true, .single = true};
        /* What the first process could afford, the others measure too. */
        if (bench->replica.number
                ? !be_study_find(be_journal_study(bench->journal), what->groups[i], what->laps[0])
                : i > 0 && (double)((i + 1) * be_bench_least_rounds(bench)) * gpu->process_ns >
                               budget_ns)
            timed[i].status = BE_FAIL(&timed[i].error, BE_UNAVAILABLE, BE_TOO_FEW_START_UPS);
    }
    be_bench_progress(bench, "new processes");
    be_bench_sample(bench, timed, count, budget_ns);
    be_status status = BE_OK;
    for (size_t i = 0; status == BE_OK && i < count; i++)
        status = record(bench, &trials[i], &timed[i], error);
    free(laps_ns);
    return status;
}
