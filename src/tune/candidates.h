/* The configurations that tuning chooses among. */
#ifndef BE_TUNE_CANDIDATES_H
#define BE_TUNE_CANDIDATES_H

#include "measure/plan.h"
#include "profile/tuning.h"

/* Serial first. The choices' thread and stream counts replace the defaults. */
be_status be_candidates_plan(const be_machine *machine, const be_problem *problem,
                             const be_choices *choices, be_field *field, be_error *error);

/* Starts a tuning with one candidate for each of the field's entries. */
void be_tuning_start(be_tuning *tuning, const be_bench *bench, const be_problem *problem,
                     const be_field *field);

#endif
