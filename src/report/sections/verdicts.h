/* A sweep's break-even points in words, a table or JSON. */
#ifndef BE_REPORT_SECTIONS_VERDICTS_H
#define BE_REPORT_SECTIONS_VERDICTS_H

#include "report/section.h"
#include "stats/judgement.h"

/* A break-even as every table has it: "from 21k (18k–25k)", "never up to 100M", "always", "within
 * 5% from 300k to 4M, faster above", "1M–10M, unconfirmed". */
be_text be_break_even_text(const be_crossing *crossing, bool with_interval);

/* "a pool of 8 beats serial from 21k (18k–25k)" */
be_text be_verdict_sentence(const be_judgement *judged);

/* The same for any two that have names. */
be_text be_pair_sentence(const be_crossing *crossing, const char *who, const char *whom);

/* For each executor's best showing, a sentence; and a table of them all. The warm pattern's table
 * has the fresh one's beside its own. */
void be_present_verdicts(const be_judgements *judgements, be_section *section);

/* The keys of a break_even entry that do not name the two sides. */
json_t *be_crossing_to_json(const be_crossing *crossing);

json_t *be_verdicts_to_json(const be_judgements *judgements);

#endif
