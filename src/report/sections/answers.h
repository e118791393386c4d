/* What a whole run answers: from what size each family of executors beats serial code. */
#ifndef BE_REPORT_SECTIONS_ANSWERS_H
#define BE_REPORT_SECTIONS_ANSWERS_H

#include "report/report.h"

/* Serial's time in a sweep, between the two nearest sizes on logarithmic axes: that of its whole
 * cycle, or of the call alone. */
double be_serial_ns_at(const be_study *study, uint64_t size, bool cycle);

/* Keeps a sweep's answers in its section, as those of the main pattern. */
void be_note_answers(const be_judgements *judgements, be_section *section);

/* Fills in the report's table of answers and each section's digest. */
void be_present_answers(be_report *report);

/* The same answers, for a sweep that has no section. */
be_break_evens be_break_evens_of(const be_study *study);

#endif
