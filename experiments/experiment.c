#include "experiments/experiment.h"

#include "experiments/lessons/records.h"
#include "kernels/workloads.h"
#include "report/callers.h"
#include "report/halves.h"
#include "report/sweep.h"
#include "report/tuning.h"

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

#define HALVES(name) .measure = be_measure_##name, .present = be_present_##name

const be_experiment be_experiments[] = {
    {.name = "two-determinants",
     .question = "Two determinants, a thread for each: why is that slower, and when would it pay?",
     .items = "matrices",
     .seconds = 4,
     .cpu_only = true,
     HALVES(two_determinants)},
    {.name = "startup",
     .question = "What does starting CUDA cost, and how many calls repay it?",
     .seconds = 16,
     .needs_gpu = true,
     HALVES(startup)},
    {.name = "overheads",
     .question = "What does each step towards parallel work cost?",
     .seconds = 6,
     HALVES(overheads)},
    {.name = "timers",
     .question = "Why do six timers disagree about the same work?",
     .seconds = 5,
     HALVES(timers)},
    {.name = "timeline",
     .question = "What does each thread and each stream do, and when?",
     .seconds = 1,
     .once = true,
     HALVES(timeline)},
    {.name = "first-call",
     .question = "How long does Canny take on the GPU, and which call pays for starting CUDA?",
     .items = "pixels",
     .seconds = 13,
     .needs_gpu = true,
     HALVES(first_call)},
    {.name = "overlap",
     .question =
         "What can the host do while a kernel runs, and what does each way of waiting cost?",
     .seconds = 5,
     .needs_gpu = true,
     HALVES(overlap)},
    {.name = "precision",
     .question = "How wrong is a long sum of floats, and what does a right one cost?",
     .seconds = 7,
     HALVES(precision)},
    {.name = "deadline",
     .question = "How do you make a loop or a kernel run for a given time?",
     .seconds = 6,
     HALVES(deadline)},
    {.name = "seeding",
     .question = "When does random data repeat, and when should it?",
     .seconds = 1,
     .cpu_only = true,
     .once = true,
     HALVES(seeding)},
    {.name = "winners",
     .question = "Who is fastest at each size, as the work for each byte grows?",
     .seconds = 12,
     HALVES(winners)},
    {.name = "threads",
     .question = "How many threads are best, and placed where?",
     .seconds = 6,
     .cpu_only = true,
     HALVES(threads)},
    {.name = "streams",
     .question = "How many streams are best, with what size of chunk, from which kind of memory?",
     .seconds = 8,
     .needs_gpu = true,
     HALVES(streams)},
    {.name = "feeders",
     .question = "How many host threads should feed the GPU or share the CPUs, and how?",
     .seconds = 30,
     HALVES(feeders)},
    {.name = "idle-gap",
     .question = "What does a pause between calls cost a pool that spins, one that sleeps, and the "
                 "default?",
     .seconds = 4,
     .cpu_only = true,
     HALVES(idle_gap)},
    {.name = "false-sharing",
     .question =
         "Threads add to counters of their own. Predict: does it matter how far apart those lie?",
     .seconds = 1,
     .cpu_only = true,
     HALVES(false_sharing)},
    {.name = "contention",
     .question = "Threads add to one total. Predict what more of them gain with a mutex, an "
                 "atomic, or a sum each.",
     .seconds = 1,
     .cpu_only = true,
     HALVES(contention)},
    {.name = "imbalance",
     .question = "Each item costs more than the one before. Predict what equal shares lose, and "
                 "what mends it.",
     .seconds = 1,
     .cpu_only = true,
     HALVES(imbalance)},
    {.name = "oversubscription",
     .question =
         "Predict what four threads a CPU cost, with and without barriers between the phases.",
     .seconds = 2,
     .cpu_only = true,
     HALVES(oversubscription)},
    {.name = "scaling",
     .question = "A tenth of a job is serial. Predict the speed-up, for the same job and for one "
                 "that grows.",
     .seconds = 1,
     .cpu_only = true,
     HALVES(scaling)},
    {.name = "empty",
     .question = "What does each way of running cost when there is no work at all?",
     .seconds = 20,
     .workload = &be_workload_empty},
    {.name = "canny",
     .question = "From what size of picture does finding edges pay in parallel?",
     .seconds = 48,
     .workload = &be_workload_canny},
    {.name = "atoi",
     .question = "From how many records does parsing integers pay in parallel?",
     .seconds = 34,
     .items = "six-byte records",
     .classic = "fixed=1",
     .workload = &be_workload_atoi},
    {.name = "determinant",
     .question = "How many 3×3 determinants does it take for threads or the GPU to pay?",
     .seconds = 35,
     .workload = &be_workload_determinant},
    {.name = "polynomial",
     .question = "From what size does work that is bound by arithmetic pay in parallel?",
     .seconds = 35,
     .workload = &be_workload_polynomial},
    {.name = "reduce",
     .question = "From what size does a sum, which is bound by memory, pay in parallel?",
     .seconds = 62,
     .workload = &be_workload_reduce},
    {.name = "peers",
     .question = "Is breakeven's own code as fast as its peers'? ('make bench' runs this)",
     .seconds = 120,
     .once = true,
     .on_request = true,
     HALVES(peers)},
    {.name = "schedule",
     .question = "Does the pool keep up after pauses, on uneven work and beside a busy process? "
                 "('make bench' runs this)",
     .seconds = 100,
     .cpu_only = true,
     .once = true,
     .on_request = true,
     HALVES(schedule)},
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

/* Advice is withheld where it is given. Figures are shown as measured, so they need this beside
 * them. */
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

void be_present_study(be_section *section) {
    const be_study *study = section->study;
    const bool sweep = strcmp(study->kind, BE_SWEEP_KIND) == 0;
    const be_experiment *experiment = be_experiment_find(sweep ? study->name : study->kind);
    if (experiment)
        section->question = be_textf("%s", experiment->question);
    else if (sweep)
        section->question = be_textf("From what size does %s pay in parallel?", study->name);
    if (sweep)
        be_present_halves(section, be_present_sweep);
    else if (strcmp(study->kind, BE_TUNE_KIND) == 0)
        be_present_halves(section, be_present_tuning);
    else if (strcmp(study->kind, BE_CHECK_KIND) == 0)
        be_present_halves(section, be_present_check);
    else if (strcmp(study->kind, BE_PROGRAM_KIND) == 0)
        be_present_program(section);
    else if (strcmp(study->kind, BE_CALLERS_KIND) == 0)
        be_present_callers(section);
    else if (experiment && experiment->present)
        present_experiment(experiment, section);
}
