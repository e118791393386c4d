/* Signs that a command's runs did not all do the same work. */
#ifndef BE_REPORT_SECTIONS_PROGRAM_WARNINGS_H
#define BE_REPORT_SECTIONS_PROGRAM_WARNINGS_H

#include "report/section.h"

/* If the winner prints something else than the first combination does. */
void be_warn_of_output(be_section *section, const be_measurement *winner);

/* Of a slow first run, processes left running, and a lack of input. */
void be_warn_of_runs(be_section *section);

#endif
