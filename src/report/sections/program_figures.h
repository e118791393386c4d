/* What the parts of a command's section share. */
#ifndef BE_REPORT_SECTIONS_PROGRAM_FIGURES_H
#define BE_REPORT_SECTIONS_PROGRAM_FIGURES_H

#include "records/space.h"
#include "report/plot/axis.h"
#include "report/section.h"

/* Where a command's figure is a --metric, these give it in its own units. Otherwise it is a time.
 */
be_interval be_program_figure(const be_study *study, be_interval stored);
be_text be_program_figure_text(const be_study *study, be_interval stored);
be_axis be_program_axis(const be_study *study, be_scale scale);

/* Its knobs; NULL in version 1, or if they are damaged. */
const json_t *be_program_space(const be_study *study);

bool be_has_fact(const be_study *study, const char *name);
bool be_has_metric(const be_study *study);

#endif
