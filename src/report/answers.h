/* What a whole run answers: from what size each family of executors beats serial code. */
#ifndef BE_REPORT_ANSWERS_H
#define BE_REPORT_ANSWERS_H

#include "report/report.h"
#include "stats/judgement.h"

#define BE_ANSWERS_TITLE "From what size each beats serial code"
#define BE_ANSWERS_NOTE                                                                            \
    "Each is at the count that pays first. The GPU's time includes its copies. One-off costs are " \
    "left out."

/* Serial's time in a sweep, between the two nearest sizes on logarithmic axes. */
double be_serial_ns_at(const be_study *study, uint64_t size);

/* Keeps a sweep's answers in its section, as those of the main half. */
void be_note_answers(const be_judgements *judgements, be_section *section);

/* Whether its executor stands for one of the families. */
bool be_is_answered(const be_config *config);

/* The sections that have any. */
size_t be_count_answered(const be_report *report);

/* A new table. In brief it has a row a workload, and otherwise one for each half, with intervals.
 */
json_t *be_answer_rows(const be_report *report, bool brief);

/* A new list, with a sentence for each half that the section has answers for. */
json_t *be_answer_sentences(const be_section *section);

/* Draws report->overview: every break-even on one axis of serial time. Its finding "links" gets,
 * for each row, the id of its place in the page. */
void be_plot_answers(be_report *report);

#endif
