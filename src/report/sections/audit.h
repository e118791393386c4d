#ifndef BE_REPORT_SECTIONS_AUDIT_H
#define BE_REPORT_SECTIONS_AUDIT_H

#include "report/section.h"

void be_present_audit(be_section *section);

#endif
