/* A command's OpenMP regions, and what to do about each. */
#ifndef BE_REPORT_SECTIONS_PROGRAM_REGIONS_H
#define BE_REPORT_SECTIONS_PROGRAM_REGIONS_H

#include "report/section.h"

/* Edits are advised only from runs that were calm. */
void be_present_regions(be_section *section, const be_measurement *winner, bool calm);

#endif
