/* Putting a report together from a results file. */
#ifndef BE_REPORT_SECTIONS_ASSEMBLE_H
#define BE_REPORT_SECTIONS_ASSEMBLE_H

#include "report/report.h"

/* Has `present` fill in each section, drawing on the canvas unless that has no folder. */
be_status be_report_build(be_report *report, const be_results *results, be_canvas canvas,
                          void (*present)(be_section *section), be_error *error);
void be_report_free(be_report *report);

#endif
