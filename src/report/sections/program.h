/* A command's section: its scaling, its Amdahl fit, and the settings to use. */
#ifndef BE_REPORT_SECTIONS_PROGRAM_H
#define BE_REPORT_SECTIONS_PROGRAM_H

#include "report/section.h"

void be_present_program(be_section *section);

#endif
