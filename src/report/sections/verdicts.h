/* A sweep's break-even points in words, a table or JSON. */
#ifndef BE_REPORT_SECTIONS_VERDICTS_H
#define BE_REPORT_SECTIONS_VERDICTS_H

#include "report/section.h"
#include "stats/judgement.h"

/* "21k (18k–25k)", "21k (18k–25k) to 4M"; for the verdict `crosses`. */
be_text be_format_crossing(const be_crossing *crossing, const char *items);

/* "a pool of 8 beats serial from 21k items (18k–25k)" */
be_text be_verdict_sentence(const be_judgement *judged, const char *items);

/* The same for any two that have names. */
be_text be_pair_sentence(const be_crossing *crossing, const char *who, const char *whom);

/* For each executor's best showing, a sentence; and a table of them all. The warm pattern tells the
 * fresh one's beside its own. */
void be_present_verdicts(const be_judgements *judgements, be_section *section);

/* "within 5% of serial from 300k to 4M, faster above"; for one that be_is_range. */
be_text be_range_text(const be_crossing *crossing, const char *whom);
double be_close_percent(const be_close *close);

/* "never up to 100M" */
be_text be_never_text(const be_crossing *crossing);

/* What is known where the verdict is `unclear`. */
be_text be_unclear_text(const be_crossing *crossing);

/* The keys of a break_even entry that do not name the two sides. */
json_t *be_crossing_to_json(const be_crossing *crossing);

json_t *be_verdicts_to_json(const be_judgements *judgements);

#endif
