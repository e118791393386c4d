/* The studies of `tune`. */
#ifndef BE_REPORT_SECTIONS_TUNING_H
#define BE_REPORT_SECTIONS_TUNING_H

#include "report/section.h"

/* The decision table, in words, as a table and as a plot. */
void be_present_tuning(be_section *section);

/* The regret of a profile's picks, beside that of fixed rules. */
void be_present_check(be_section *section);

#endif
