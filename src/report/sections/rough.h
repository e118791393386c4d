/* Verdicts from a disturbed machine. People get them, marked as rough. Scripts do not. */
#ifndef BE_REPORT_SECTIONS_ROUGH_H
#define BE_REPORT_SECTIONS_ROUGH_H

#include "report/section.h"

/* If `present` withholds a verdict, the sentences, tables and plots are made as with --allow-noise,
 * under a warning. The findings stay as they were. */
void be_present_even_if_disturbed(be_section *section, void (*present)(be_section *section));

#endif
