/* The same work by six timers. Each sample uses one of them, so none is timed by another. */
#include "base/clock.h"
#include "experiments/classics/stopwatch.h"
#include "experiments/experiment.h"
#include "report/palette.h"
#include "report/rows.h"

#include <pthread.h>

enum { SLEEP, BUSY, FIRST_LAUNCH, NO_SYNCHRONISE, SYNCHRONISE, AVERAGED, WORKS };
enum { WORK_NS = 2000000, AVERAGED_LAUNCHES = 100 };

_Static_assert(BE_TIMERS *BE_MIN_SAMPLES < BE_HELLO_COPIES, "each first launch needs a kernel");

static const char *const work_names[WORKS] = {"sleep 2 ms",   "busy threads",
                                              "first launch", "no synchronise",
                                              "synchronised", "mean of 100, warm"};

typedef struct trial {
    be_stopwatch watch;
    int work;
    unsigned *launched; /* copies of the kernel that have had their first launch */
} trial;

static void *stay_busy(void *argument) {
    be_busy_ns(WORK_NS);
    return argument;
}

static be_status keep_threads_busy(unsigned count, be_error *error) {
    pthread_t threads[count];
    unsigned created = 0;
    int code = 0;
    while (created < count &&
           (code = pthread_create(&threads[created], NULL, stay_busy, NULL)) == 0)
        created++;
    while (created)
        pthread_join(threads[--created], NULL);
    return code ? BE_FAIL(error, BE_FAILED, "cannot create a thread: %s", strerror(code)) : BE_OK;
}

static be_status do_work(const trial *t, be_error *error) {
    const be_lab *lab = t->watch.lab;
    if (t->work == SLEEP) {
        be_sleep_ns(WORK_NS);
        return BE_OK;
    }
    if (t->work == BUSY)
        return keep_threads_busy(lab->bench->rig->machine.usable_cpus, error);
    for (int i = 0; i < (t->work == AVERAGED ? AVERAGED_LAUNCHES : 1); i++)
        BE_TRY(
            BE_LAUNCH(lab, error, hello, t->work == FIRST_LAUNCH ? ++*t->launched : 0, lab->notes));
    /* Events are meant to follow the kernel into the stream, and then wait by themselves. */
    return t->work == NO_SYNCHRONISE || t->watch.timer == BE_TIMER_EVENTS ? BE_OK
                                                                          : be_lab_wait(lab, error);
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    trial *t = self;
    const be_lab *lab = t->watch.lab;
    if (t->work >= FIRST_LAUNCH)
        memset(lab->notes->text, 0, sizeof lab->notes->text);
    BE_TRY(be_stopwatch_start(&t->watch, error));
    BE_TRY(do_work(t, error));
    BE_TRY(be_stopwatch_stop(&t->watch, elapsed_ns, error));
    if (t->work == AVERAGED && t->watch.timer != BE_TIMER_IN_KERNEL)
        *elapsed_ns /= AVERAGED_LAUNCHES;
    if (t->work < FIRST_LAUNCH)
        return BE_OK;
    BE_TRY(be_lab_wait(lab, error));
    return strcmp(lab->notes->text, BE_HELLO_TEXT) == 0
               ? BE_OK
               : BE_FAIL(error, BE_WRONG, "wrong answer: the kernel did not write its text");
}

static be_status measure_work(const be_lab *lab, int work, double budget_ns, be_error *error) {
    const be_timer count = work >= FIRST_LAUNCH ? BE_TIMERS
                           : lab->gpu           ? BE_TIMER_IN_KERNEL
                                                : BE_TIMER_EVENTS;
    unsigned launched = 0;
    trial trials[BE_TIMERS];
    be_contender contenders[BE_TIMERS];
    be_measurement records[BE_TIMERS];
    for (be_timer timer = 0; timer < count; timer++) {
        trials[timer] =
            (trial){.watch = {.lab = lab, .timer = timer}, .work = work, .launched = &launched};
        contenders[timer] =
            (be_contender){.self = &trials[timer], .run = run, .self_timed = true, .single = true};
        records[timer] =
            (be_measurement){.group = work_names[work], .label = be_timer_names[timer]};
    }
    /* With no budget there are exactly the fewest rounds. */
    return be_bench_compare(lab->bench, contenders, records, count,
                            work == FIRST_LAUNCH ? 0 : budget_ns, error);
}

/* This one also loads the module that all the copies are in, and so happens only once. */
static be_status time_very_first_launch(const be_lab *lab, be_error *error) {
    const int64_t start_ns = be_now_ns();
    BE_TRY(BE_LAUNCH(lab, error, hello, 0, lab->notes));
    BE_TRY(be_lab_wait(lab, error));
    return be_bench_facts(lab->bench,
                          json_pack("{sf}", "very_first_launch_ns", be_since_ns(start_ns)), error);
}

static be_status measure_in(be_lab *lab, be_error *error) {
    be_bench *bench = lab->bench;
    if (lab->gpu)
        BE_TRY(time_very_first_launch(lab, error));
    for (be_timer timer = 0; timer < (lab->gpu ? BE_TIMERS : BE_TIMER_EVENTS); timer++) {
        double step_ns, read_ns;
        BE_TRY(be_timer_probe(lab, timer, &step_ns, &read_ns, error));
        BE_TRY(be_bench_facts(
            bench,
            json_pack("{s{sf sf}}", be_timer_names[timer], "step_ns", step_ns, "read_ns", read_ns),
            error));
    }
    BE_TRY(be_bench_facts(bench, json_pack("{si}", "threads", (int)bench->rig->machine.usable_cpus),
                          error));

    const int works = lab->gpu ? WORKS : FIRST_LAUNCH;
    for (int work = 0; work < works; work++)
        BE_TRY(measure_work(lab, work, be_bench_left_ns(bench) / (works - work), error));
    return BE_OK;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    return be_with_lab(bench, measure_in, error);
}

static be_text reading(const be_section *section, int work, be_timer timer) {
    const be_measurement *m =
        be_study_find(section->study, work_names[work], be_timer_names[timer]);
    return !m                   ? be_textf("no reading")
           : m->time.median < 1 ? be_textf("0")
                                : be_format_ns(m->time.median);
}

/* A work's timers are recorded in order. */
static bool is_recorded(const be_section *section, int work, be_timer last) {
    return be_study_find(section->study, work_names[work], be_timer_names[last]) != NULL;
}

static bool plot(be_section *section, int first, int end, const char *topic, const char *title) {
    static const char *const colours[BE_TIMERS] = {BE_WINE, BE_INDIGO, BE_INDIGO,
                                                   BE_WINE, BE_TEAL,   BE_TEAL};
    be_rows chart = {
        .x = {.label = "what the timer shows (red: CPU time; blue: wall time; green: the GPU's)",
              .unit = BE_UNIT_NS}};
    for (int work = first; work < end; work++) {
        for (be_timer timer = 0; timer < BE_TIMERS; timer++) {
            const be_measurement *m =
                be_study_find(section->study, work_names[work], be_timer_names[timer]);
            if (m)
                be_rows_add(&chart, (be_chart_row){.label = be_textf("%s: %s", m->group, m->label),
                                                   .note = reading(section, work, timer),
                                                   .colour = colours[timer],
                                                   .value = be_at_least(m->time, 10)});
        }
    }
    be_rows_draw(&chart, section, topic, title);
    return chart.count > 0;
}

static void tabulate(be_section *section) {
    json_t *rows = be_table(section, "Each timer's resolution and cost",
                            "timer\tsmallest step seen\tone read");
    for (be_timer timer = 0; timer < BE_TIMERS; timer++) {
        const json_t *fact = json_object_get(section->study->facts, be_timer_names[timer]);
        if (fact)
            be_row(rows, "%s\t%s\t%s", be_timer_names[timer],
                   be_format_ns(be_json_number_at(fact, "step_ns")).text,
                   be_format_ns(be_json_number_at(fact, "read_ns")).text);
    }
}

static void present(be_section *section) {
    const double threads = be_json_number_at(section->study->facts, "threads");
    const be_text busy = be_textf("%.0f thread%s busy for 2 ms", threads, threads == 1 ? "" : "s");
    if (!plot(section, SLEEP, FIRST_LAUNCH, "host",
              be_textf("A sleep, and %s, by each timer", busy.text).text) ||
        !is_recorded(section, BUSY, BE_TIMER_THREAD))
        return;
    tabulate(section);
    be_headline(section,
                "a sleep of %s by CLOCK_MONOTONIC is %s by clock(), which counts only CPU time",
                reading(section, SLEEP, BE_TIMER_MONOTONIC).text,
                reading(section, SLEEP, BE_TIMER_CLOCK).text);
    be_remark(section,
              "with %s, CLOCK_MONOTONIC shows %s; clock() adds up all the threads and shows %s; "
              "the waiting thread's own CPU time is %s",
              busy.text, reading(section, BUSY, BE_TIMER_MONOTONIC).text,
              reading(section, BUSY, BE_TIMER_CLOCK).text,
              reading(section, BUSY, BE_TIMER_THREAD).text);
    if (!plot(section, FIRST_LAUNCH, WORKS, "kernel",
              "A kernel that writes 11 bytes, by each timer") ||
        !is_recorded(section, AVERAGED, BE_TIMER_IN_KERNEL))
        return;
    be_remark(section,
              "a host timer shows %s for the hello kernel without a synchronise, which is only the "
              "launch; %s with one; and %s on a kernel's first launch, once its module is loaded",
              reading(section, NO_SYNCHRONISE, BE_TIMER_MONOTONIC).text,
              reading(section, SYNCHRONISE, BE_TIMER_MONOTONIC).text,
              reading(section, FIRST_LAUNCH, BE_TIMER_MONOTONIC).text);
    const double very_first_ns = be_json_number_at(section->study->facts, "very_first_launch_ns");
    if (very_first_ns > 0)
        be_remark(section, "the very first launch, which loads the module too, took %s",
                  be_format_ns(very_first_ns).text);
    be_remark(section,
              "events show %s for one warm launch and %s each for 100 in a row; the kernel's own "
              "clock shows %s",
              reading(section, SYNCHRONISE, BE_TIMER_EVENTS).text,
              reading(section, AVERAGED, BE_TIMER_EVENTS).text,
              reading(section, AVERAGED, BE_TIMER_IN_KERNEL).text);
}

const be_experiment be_experiment_timers = {
    .name = "timers",
    .question = "Why do six timers disagree about the same work?",
    .seconds = 2,
    .measure = measure,
    .present = present,
};
