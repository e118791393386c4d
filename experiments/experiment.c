#include "experiments/experiment.h"

#include "experiments/lessons/records.h"
#include "kernels/workloads.h"
#include "report/sections/audit.h"
#include "report/sections/between.h"
#include "report/sections/between_gate.h"
#include "report/sections/callers.h"
#include "report/sections/patterns.h"
#include "report/sections/program.h"
#include "report/sections/rough.h"
#include "report/sections/sweep.h"
#include "report/sections/tuning.h"

extern be_measurer be_measure_two_determinants, be_measure_startup, be_measure_overheads,
    be_measure_timers, be_measure_timeline, be_measure_first_call, be_measure_overlap,
    be_measure_precision, be_measure_deadline, be_measure_seeding, be_measure_winners,
    be_measure_threads, be_measure_streams, be_measure_idle_gap, be_measure_peers,
    be_measure_schedule, be_measure_feeders, be_measure_feeding;
extern be_presenter be_present_two_determinants, be_present_startup, be_present_overheads,
    be_present_timers, be_present_timeline, be_present_first_call, be_present_overlap,
    be_present_precision, be_present_deadline, be_present_seeding, be_present_winners,
    be_present_threads, be_present_streams, be_present_idle_gap, be_present_peers,
    be_present_schedule, be_present_feeders;

#define FUNCTIONS(name) .measure = be_measure_##name, .present = be_present_##name

const be_experiment be_experiments[] = {
    {.name = "two-determinants",
     .question = "Two determinants, a thread for each: why is that slower, and when would it pay?",
     .items = "matrices",
     .seconds = 2,
     .cpu_only = true,
     FUNCTIONS(two_determinants)},
    {.name = "startup",
     .question = "What does starting CUDA cost, and how many calls repay it?",
     .seconds = 11,
     .needs_gpu = true,
     FUNCTIONS(startup)},
    {.name = "overheads",
     .question = "What does each step towards parallel work cost?",
     .seconds = 3,
     FUNCTIONS(overheads)},
    {.name = "timers",
     .question = "Why do six timers disagree about the same work?",
     .seconds = 3,
     FUNCTIONS(timers)},
    {.name = "timeline",
     .question = "What does each thread and each stream do, and when?",
     .seconds = 1,
     .once = true,
     FUNCTIONS(timeline)},
    {.name = "first-call",
     .question = "How long does Canny take on the GPU, and which call pays for starting CUDA?",
     .items = "pixels",
     .seconds = 9,
     .needs_gpu = true,
     FUNCTIONS(first_call)},
    {.name = "overlap",
     .question =
         "What can the host do while a kernel runs, and what does each way of waiting cost?",
     .seconds = 3,
     .needs_gpu = true,
     FUNCTIONS(overlap)},
    {.name = "precision",
     .question = "How wrong is a long sum of floats, and what does a right one cost?",
     .seconds = 4,
     FUNCTIONS(precision)},
    {.name = "deadline",
     .question = "How do you make a loop or a kernel run for a given time?",
     .seconds = 3,
     FUNCTIONS(deadline)},
    {.name = "seeding",
     .question = "When does random data repeat, and when should it?",
     .seconds = 1,
     .cpu_only = true,
     .once = true,
     FUNCTIONS(seeding)},
    {.name = "winners",
     .question = "Who is fastest at each size, as the work for each byte grows?",
     .seconds = 5,
     FUNCTIONS(winners)},
    {.name = "threads",
     .question = "How many threads are best, and placed where?",
     .seconds = 3,
     .cpu_only = true,
     FUNCTIONS(threads)},
    {.name = "streams",
     .question = "How many streams are best, with what size of chunk, from which kind of memory?",
     .seconds = 4,
     .needs_gpu = true,
     FUNCTIONS(streams)},
    {.name = "feeders",
     .question = "How many host threads should feed the GPU or share the CPUs, and how?",
     .seconds = 22,
     FUNCTIONS(feeders)},
    {.name = "idle-gap",
     .question = "What does a pause between calls cost a pool that spins, one that sleeps, and the "
                 "default?",
     .seconds = 2,
     .cpu_only = true,
     FUNCTIONS(idle_gap)},
    {.name = "false-sharing",
     .question =
         "Threads add to counters of their own. Predict: does it matter how far apart those lie?",
     .seconds = 1,
     .cpu_only = true,
     FUNCTIONS(false_sharing)},
    {.name = "contention",
     .question = "Threads add to one total. Predict what more of them gain with a mutex, an "
                 "atomic, or a sum each.",
     .seconds = 1,
     .cpu_only = true,
     FUNCTIONS(contention)},
    {.name = "imbalance",
     .question = "Each item costs more than the one before. Predict what equal shares lose, and "
                 "what mends it.",
     .seconds = 1,
     .cpu_only = true,
     FUNCTIONS(imbalance)},
    {.name = "oversubscription",
     .question =
         "Predict what four threads a CPU cost, with and without barriers between the phases.",
     .seconds = 1,
     .cpu_only = true,
     FUNCTIONS(oversubscription)},
    {.name = "scaling",
     .question = "A tenth of a job is serial. Predict the speed-up, for the same job and for one "
                 "that grows.",
     .seconds = 1,
     .cpu_only = true,
     FUNCTIONS(scaling)},
    {.name = "empty",
     .question = "What does each way of running cost when there is no work at all?",
     .seconds = 3,
     .workload = &be_workload_empty},
    {.name = "canny",
     .question = "From what size of picture does finding edges pay in parallel?",
     .seconds = 25,
     .workload = &be_workload_canny},
    {.name = "atoi",
     .question = "From how many records does parsing integers pay in parallel?",
     .seconds = 17,
     .items = "six-byte records",
     .classic = "fixed=1",
     .workload = &be_workload_atoi},
    {.name = "determinant",
     .question = "How many 3×3 determinants does it take for threads or the GPU to pay?",
     .seconds = 21,
     .workload = &be_workload_determinant},
    {.name = "polynomial",
     .question = "From what size does work that is bound by arithmetic pay in parallel?",
     .seconds = 15,
     .workload = &be_workload_polynomial},
    {.name = "reduce",
     .question = "From what size does a sum, which is bound by memory, pay in parallel?",
     .seconds = 25,
     .workload = &be_workload_reduce},
    {.name = "peers",
     .question = "Is breakeven's own code as fast as its peers'? ('make bench' runs this)",
     .seconds = 120,
     .once = true,
     .on_request = true,
     FUNCTIONS(peers)},
    {.name = "schedule",
     .question = "Does the pool keep up after pauses, on uneven work and beside a busy process? "
                 "('make bench' runs this)",
     .seconds = 100,
     .cpu_only = true,
     .once = true,
     .on_request = true,
     FUNCTIONS(schedule)},
    {.name = "feeding",
     .question =
         "Do many callers, graphs and hybrid gain what they should? ('make bench' runs this)",
     .seconds = 20,
     .needs_gpu = true,
     .once = true,
     .on_request = true,
     .measure = be_measure_feeding,
     .present = be_present_peers},
    {0},
};

const be_experiment *be_experiment_find(const char *name) {
    const be_experiment *experiment = be_experiments;
    while (experiment->name && strcmp(experiment->name, name) != 0)
        experiment++;
    return experiment->name ? experiment : NULL;
}

/* Advice is marked as rough. Figures are shown as measured, so they need this beside them. */
static void present_experiment(const be_experiment *experiment, be_section *section) {
    experiment->present(section);
    size_t rows = 0, disturbed = 0;
    BE_EACH_MEASUREMENT(m, section->study) {
        rows += m->stage == BE_STAGE_GRID;
        disturbed += m->stage == BE_STAGE_GRID && be_is_disturbed(&m->samples);
    }
    if (disturbed && !section->recommends)
        be_headline(
            section,
            "the machine was disturbed in %zu of %zu measurements, whose times may be far too long",
            disturbed, rows);
}

static void present_by_kind(be_section *section) {
    const be_study *study = section->study;
    const bool sweep = strcmp(study->kind, BE_SWEEP_KIND) == 0;
    const be_experiment *experiment = be_experiment_find(sweep ? study->name : study->kind);
    if (experiment)
        section->question = be_textf("%s", experiment->question);
    const bool classic =
        experiment && experiment->classic && strstr(study->command, " experiments ");
    if (experiment && sweep && !strstr(study->command, " --param") &&
        !strstr(study->command, " --input") && !strstr(study->command, ".so"))
        section->workload = be_textf("%s%s%s", study->name, classic ? " --param " : "",
                                     classic ? experiment->classic : "");
    if (!experiment && sweep)
        section->question = be_textf("From what size does %s pay in parallel?", study->name);
    /* A tuning's losers have too few samples to be worth a table. */
    section->has_all_times = be_is_tuning_kind(study->kind);
    if (sweep)
        be_present_patterns(section, be_present_sweep);
    else if (strcmp(study->kind, BE_TUNE_KIND) == 0)
        be_present_patterns(section, be_present_tuning);
    else if (strcmp(study->kind, BE_CHECK_KIND) == 0)
        be_present_patterns(section, be_present_check);
    else if (strcmp(study->kind, BE_PROGRAM_KIND) == 0)
        be_present_program(section);
    else if (strcmp(study->kind, BE_BETWEEN_KIND) == 0)
        be_present_between(section);
    else if (strcmp(study->kind, BE_AUDIT_KIND) == 0)
        be_present_audit(section);
    else if (strcmp(study->kind, BE_CALLERS_KIND) == 0)
        be_present_callers(section);
    else if (experiment && experiment->present)
        present_experiment(experiment, section);
}

void be_present_study(be_section *section) {
    be_present_even_if_disturbed(section, present_by_kind);
    /* It sets the exit status, so it is never rough. */
    be_present_gate(section);
}
