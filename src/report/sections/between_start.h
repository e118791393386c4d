/* What alternatives pay once, and who wins for one call. */
#ifndef BE_REPORT_SECTIONS_BETWEEN_START_H
#define BE_REPORT_SECTIONS_BETWEEN_START_H

#include "report/section.h"

void be_present_start_costs(be_section *section);

#endif
