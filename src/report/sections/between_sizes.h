/* Alternatives along one size: who is best from where. */
#ifndef BE_REPORT_SECTIONS_BETWEEN_SIZES_H
#define BE_REPORT_SECTIONS_BETWEEN_SIZES_H

#include "report/section.h"

void be_present_switches(be_section *section, bool advises);

/* Adds it to the findings. The two must have met. */
void be_add_break_even(be_section *section, const be_crossing *crossing);

#endif
