#ifndef BE_REPORT_SECTIONS_AUDIT_PLOTS_H
#define BE_REPORT_SECTIONS_AUDIT_PLOTS_H

#include "report/section.h"

/* The breakdown of a run, and its timelines. */
void be_plot_audit(be_section *section, const json_t *audit);

#endif
