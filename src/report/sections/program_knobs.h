/* What ties with a command's winner, and which knobs matter. */
#ifndef BE_REPORT_SECTIONS_PROGRAM_KNOBS_H
#define BE_REPORT_SECTIONS_PROGRAM_KNOBS_H

#include "report/section.h"

void be_present_knobs(be_section *section, const be_measurement *winner);

#endif
