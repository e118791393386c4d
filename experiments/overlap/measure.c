#include "base/clock.h"
#include "experiments/lab/lab.h"
#include "experiments/overlap/records.h"
#include "kernels/workloads.h"
#include "subjects/workload/solo.h"

#include <math.h>

enum { KERNEL_NS = 2000000, BATCH = 500 };

typedef struct trial {
    const be_lab *lab;
    int order;
    be_plan *work;
    uint64_t batches; /* of determinants, that take about as long as the kernel */
} trial;

static be_status launch(const be_lab *lab, be_error *error) {
    return BE_LAUNCH(lab, error, loop_for, KERNEL_NS, lab->notes);
}

/* Counts the turns of a loop that polls an event, with a batch of work in each if there is any.
 */
static be_status count_polls(const be_lab *lab, be_plan *work, double *median, be_error *error) {
    double counts[9] = {0};
    for (size_t i = 0; i < BE_COUNT(counts); i++) {
        BE_TRY(launch(lab, error));
        BE_TRY(BE_GPU(lab->gpu, error, event_record, lab->events[0], lab->stream));
        for (bool reached = false; !reached; counts[i]++) {
            if (work)
                be_drive_call(work, NULL);
            BE_TRY(BE_GPU(lab->gpu, error, event_query, lab->events[0], &reached));
        }
    }
    *median = be_median(counts, BE_COUNT(counts)).median;
    return BE_OK;
}

static be_status run_order(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    const trial *t = self;
    while (calls--) {
        if (t->order != HOST_ALONE)
            BE_TRY(launch(t->lab, error));
        if (t->order == IN_TURN)
            BE_TRY(be_lab_wait(t->lab, error));
        for (uint64_t i = 0; t->order != KERNEL_ALONE && i < t->batches; i++)
            be_drive_call(t->work, NULL);
        BE_TRY(be_lab_wait(t->lab, error));
    }
    return BE_OK;
}

static uint64_t batches_in_a_kernel(be_plan *work) {
    double counts[9] = {0};
    for (size_t i = 0; i < BE_COUNT(counts); i++)
        for (const int64_t start_ns = be_now_ns(); be_since_ns(start_ns) < KERNEL_NS; counts[i]++)
            be_drive_call(work, NULL);
    return (uint64_t)be_median(counts, BE_COUNT(counts)).median;
}

static be_status measure_orders(const be_lab *lab, be_plan *work, be_error *error) {
    double polls, batches;
    BE_TRY(count_polls(lab, NULL, &polls, error));
    BE_TRY(count_polls(lab, work, &batches, error));
    BE_TRY(be_bench_facts(
        lab->bench, json_pack("{sf sf}", "polls", polls, "determinants", batches * BATCH), error));
    const uint64_t fitting = batches_in_a_kernel(work);
    trial trials[ORDERS];
    be_timed timed[ORDERS];
    be_measurement records[ORDERS];
    for (int order = 0; order < ORDERS; order++) {
        trials[order] = (trial){.lab = lab, .order = order, .work = work, .batches = fitting};
        timed[order] = (be_timed){.self = &trials[order], .run = run_order};
        records[order] = (be_measurement){.group = order_group, .label = order_names[order]};
    }
    return be_bench_compare(lab->bench, timed, records, ORDERS, be_bench_left_ns(lab->bench) / 2,
                            error);
}

static be_status choose_wait(void *self, be_error *error) {
    const trial *t = self;
    return BE_GPU(t->lab->gpu, error, set_waiting, (be_gpu_waiting)t->order);
}

/* The latency is what the launch and the wait add to the kernel's time by its own clock. */
static be_status run_wait(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    const be_lab *lab = ((const trial *)self)->lab;
    while (calls--) {
        const int64_t start_ns = be_now_ns();
        BE_TRY(launch(lab, error));
        BE_TRY(be_lab_wait(lab, error));
        *elapsed_ns += fmax(1, be_since_ns(start_ns) - (double)lab->notes->elapsed_ns);
    }
    return BE_OK;
}

static int64_t process_cpu_ns(void *self) {
    (void)self;
    return be_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

static be_status measure_in(be_lab *lab, be_error *error) {
    be_bench *bench = lab->bench;
    const be_problem problem = be_problem_of(&be_workload_determinant, bench->seed, bench->isa);
    be_solo host;
    be_status status =
        be_solo_open(&host, bench->rig, &problem, BATCH, BE_CONFIG(&be_executor_serial, 0), error);
    if (status == BE_OK)
        status = measure_orders(lab, &host.plan, error);
    be_solo_close(&host);
    BE_TRY(status);
    trial trials[WAITS];
    be_timed timed[WAITS];
    be_measurement records[WAITS];
    for (int wait = 0; wait < WAITS; wait++) {
        trials[wait] = (trial){.lab = lab, .order = wait};
        timed[wait] = (be_timed){.self = &trials[wait],
                                 .enter = choose_wait,
                                 .run = run_wait,
                                 .cpu_ns = process_cpu_ns,
                                 .self_timed = true};
        records[wait] = (be_measurement){.group = wait_group, .label = wait_names[wait]};
    }
    return be_bench_compare(bench, timed, records, WAITS, be_bench_left_ns(bench), error);
}

be_status be_measure_overlap(be_bench *bench, be_error *error) {
    return be_with_lab(bench, measure_in, error);
}
