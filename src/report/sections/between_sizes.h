/* Alternatives along one size: who is best from where. */
#ifndef BE_REPORT_SECTIONS_BETWEEN_SIZES_H
#define BE_REPORT_SECTIONS_BETWEEN_SIZES_H

#include "report/section.h"

void be_present_switches(be_section *section, bool advises);

#endif
