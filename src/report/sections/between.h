#ifndef BE_REPORT_SECTIONS_BETWEEN_H
#define BE_REPORT_SECTIONS_BETWEEN_H

#include "report/section.h"

void be_present_between(be_section *section);

#endif
