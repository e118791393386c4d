/* A study's fresh pattern, presented like the study itself and then folded into its section. */
#ifndef BE_REPORT_SECTIONS_PATTERNS_H
#define BE_REPORT_SECTIONS_PATTERNS_H

#include "report/section.h"

/* Presents the study, and then its fresh pattern if it has one: that of a sweep's measurements, or
 * the fact "fresh". That pattern's findings go under "fresh", and its sentences come first. */
void be_present_patterns(be_section *section, void (*present)(be_section *section));

#endif
