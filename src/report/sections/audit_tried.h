#ifndef BE_REPORT_SECTIONS_AUDIT_TRIED_H
#define BE_REPORT_SECTIONS_AUDIT_TRIED_H

#include "report/section.h"

/* What --try has measured, if anything. */
void be_present_tried(be_section *section);

#endif
