/* What the parts of a command's section share. */
#ifndef BE_REPORT_SECTIONS_PROGRAM_FIGURES_H
#define BE_REPORT_SECTIONS_PROGRAM_FIGURES_H

#include "records/space.h"
#include "report/plot/axis.h"
#include "report/section.h"

/* The time or the metric, with its interval if it has enough runs. */
be_text be_figure_text(const be_measurement *m);

/* "1.5×", or a dash if one is a metric's zero or they differ in sign. */
be_text be_ratio_text(be_sense sense, double cost, double other_cost);

/* Its median, its interval and its runs. */
json_t *be_figure_to_json(const be_measurement *m);

#define BE_LEFT_PROCESSES                                                                          \
    "warning: it left processes running. They were ended with each run, and what they had left "   \
    "to do is not in the time"

/* Its scale is linear if a figure is not positive. */
be_axis be_program_axis(const be_study *study, be_scale scale);

/* Its knobs; NULL in version 1, or if they are damaged. */
const json_t *be_program_space(const be_study *study);

bool be_has_fact(const be_study *study, const char *name);
bool be_has_metric(const be_study *study);

/* Whether tables and plots show this for its combination: the confirming runs if there are any. */
bool be_is_best_evidence(const be_study *study, const be_measurement *m);

#endif
