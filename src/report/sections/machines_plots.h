/* The plots that hold machines against each other. */
#ifndef BE_REPORT_SECTIONS_MACHINES_PLOTS_H
#define BE_REPORT_SECTIONS_MACHINES_PLOTS_H

#include "compare/machines.h"
#include "report/plot/rows.h"
#include "report/section.h"

/* "A: 16 CPUs of AMD EPYC 7763, with no GPU" */
be_text be_machine_name(const be_machines *all, size_t side);

/* Gives each machine a name and a colour in the chart's key. The chart points into `names`. */
void be_key_by_machine(const be_machines *all, be_text *names, be_rows *chart);

/* False for the empty workload, whose sizes mean nothing. */
bool be_has_work(const be_match *match);

/* For each workload, every machine's speed against the first one's. */
void be_plot_leads(const be_machines *all, be_section *section);

/* Each machine's best time by size, and the curves that its break-evens come from. */
void be_plot_match(const be_machines *all, const be_match *match, const be_break_evens *answers,
                   be_section *section);

#endif
