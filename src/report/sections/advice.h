/* Advice on a built-in workload, as a command that tries it. */
#ifndef BE_REPORT_SECTIONS_ADVICE_H
#define BE_REPORT_SECTIONS_ADVICE_H

#include "report/section.h"

/* `workload` is its name, and any --param after it. */
be_path be_run_command(const char *workload, const be_measurement *m);

#endif
