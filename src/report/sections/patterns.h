/* A study's fresh pattern, presented like the study itself and then folded into its section. */
#ifndef BE_REPORT_SECTIONS_PATTERNS_H
#define BE_REPORT_SECTIONS_PATTERNS_H

#include "report/section.h"

#define BE_PATTERNS_EXPLAINED                                                                      \
    "Fresh data has just been written, and the result is read after the call, as in most "         \
    "programs. "                                                                                   \
    "Warm data is left alone between calls. Fresh break-evens are larger, since the data must "    \
    "first "                                                                                       \
    "move from the caller's cache to other cores, and then back."

/* Presents the study, and then its fresh pattern if it has one: that of a sweep's measurements, or
 * the fact "fresh". That pattern's findings go under "fresh", and its sentences come first. */
void be_present_patterns(be_section *section, void (*present)(be_section *section));

#endif
