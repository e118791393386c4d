#include "experiments/experiment.h"

#include "report/sweep.h"
#include "report/tuning.h"

const be_experiment *const be_experiments[] = {
    &be_experiment_two_determinants,
    &be_experiment_startup,
    &be_experiment_overheads,
    &be_experiment_timers,
    &be_experiment_timeline,
    &be_experiment_first_call,
    &be_experiment_overlap,
    &be_experiment_precision,
    &be_experiment_deadline,
    &be_experiment_seeding,
    &be_experiment_winners,
    &be_experiment_threads,
    &be_experiment_streams,
    &be_experiment_idle_gap,
    &be_experiment_empty,
    &be_experiment_canny,
    &be_experiment_atoi,
    &be_experiment_determinant,
    &be_experiment_polynomial,
    &be_experiment_reduce,
    &be_experiment_peers,
    NULL,
};

const be_experiment *be_experiment_find(const char *name) {
    const be_experiment *const *experiment = be_experiments;
    while (*experiment && strcmp((*experiment)->name, name) != 0)
        experiment++;
    return *experiment;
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
        be_present_sweep(section);
    else if (strcmp(study->kind, BE_TUNE_KIND) == 0)
        be_present_tuning(section);
    else if (strcmp(study->kind, BE_CHECK_KIND) == 0)
        be_present_check(section);
    else if (strcmp(study->kind, BE_PROGRAM_KIND) == 0)
        be_present_program(section);
    else if (experiment && experiment->present)
        present_experiment(experiment, section);
}
