/* Alternatives over two sizes: a map of winners, and a rule. */
#ifndef BE_REPORT_SECTIONS_BETWEEN_MAP_H
#define BE_REPORT_SECTIONS_BETWEEN_MAP_H

#include "report/section.h"

void be_present_map(be_section *section, bool advises);

#endif
