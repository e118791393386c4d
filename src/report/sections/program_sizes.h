/* Which of a command's combinations is best at which size, and its break-even. */
#ifndef BE_REPORT_SECTIONS_PROGRAM_SIZES_H
#define BE_REPORT_SECTIONS_PROGRAM_SIZES_H

#include "report/section.h"

void be_present_program_sizes(be_section *section);

#endif
