/* A sweep's break-even points: found once, then put into words, a table or JSON. */
#ifndef BE_REPORT_VERDICTS_H
#define BE_REPORT_VERDICTS_H

#include "analysis/pairs.h"
#include "report/section.h"

typedef struct be_judgement {
    be_pair pair;
    be_crossing crossing;
    bool withheld;     /* most races were disturbed, so the verdict is unclear */
    uint64_t smallest; /* this and `largest` were calm, unless it is withheld */
    be_duel largest;
    bool disturbed_above;  /* larger sizes were raced, and all of them disturbed */
    double calls_to_repay; /* at the largest size; 0 if there is no lead, or nothing to repay */
} be_judgement;

typedef struct be_judgements {
    size_t count;
    be_judgement at[2 * BE_MAX_ENTRANTS];
} be_judgements;

void be_judge(const be_study *study, be_judgements *judgements);

/* Whether a is the better showing: a win before none, an earlier win before a later. */
bool be_judged_better(const be_judgement *a, const be_judgement *b);

/* "21k (18k–25k)", "21k (18k–25k) to 4M"; for the verdict `crosses`. */
be_text be_format_crossing(const be_crossing *crossing, const char *items);

/* "a pool of 8 beats serial from 21k items (18k–25k)" */
be_text be_verdict_sentence(const be_judgement *judged, const char *items);

/* For each executor's best showing, a sentence; and a table of them all. */
void be_present_verdicts(const be_judgements *judgements, be_section *section);

json_t *be_verdicts_to_json(const be_judgements *judgements);

#endif
