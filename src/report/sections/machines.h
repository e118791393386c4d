/* Machine against machine: who is better at what, and each one's break-evens and overheads. */
#ifndef BE_REPORT_SECTIONS_MACHINES_H
#define BE_REPORT_SECTIONS_MACHINES_H

#include "compare/machines.h"
#include "report/section.h"

/* Its finding is "machines". It adds nothing for runs that have neither sweeps nor overheads. */
void be_present_machines(const be_machines *all, be_section *section);

#endif
