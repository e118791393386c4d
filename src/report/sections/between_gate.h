/* The verdict on --expect. */
#ifndef BE_REPORT_SECTIONS_BETWEEN_GATE_H
#define BE_REPORT_SECTIONS_BETWEEN_GATE_H

#include "report/section.h"

void be_present_gate(be_section *section);

/* The verdict as a sentence. BE_OK if the thresholds hold, BE_FAILED if they are stale, and
 * BE_UNAVAILABLE if that cannot be judged. */
be_status be_gate_sentence(const be_study *study, be_error *sentence);

#endif
