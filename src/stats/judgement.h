/* A sweep's break-even points, found once for every table, plot and export. */
#ifndef BE_STATS_JUDGEMENT_H
#define BE_STATS_JUDGEMENT_H

#include "stats/pairs.h"

typedef struct be_judgement {
    be_pair pair;
    be_crossing crossing;
    double calls_to_repay; /* at the largest size; 0 if there is no lead, or nothing to repay */
} be_judgement;

typedef struct be_judgements {
    size_t count;
    be_judgement at[2 * BE_MAX_CONFIGS];
} be_judgements;

/* The executors whose break-evens lead a report. */
enum { BE_FAMILIES = 4 };

typedef struct be_family {
    const char *name;
    const struct be_executor *executor;
} be_family;

extern const be_family be_families[BE_FAMILIES];

/* Its index among those, or BE_FAMILIES. */
unsigned be_family_of(const be_config *config);

void be_judge(const be_study *study, be_judgements *judgements);

/* Whether a is the better showing: a win before none, an earlier win before a later. */
bool be_judged_better(const be_judgement *a, const be_judgement *b);

/* Whether it is its executor's best showing against its baseline. */
bool be_judged_leads(const be_judgements *all, const be_judgement *judged);

static inline const be_config *be_judged_config(const be_judgement *judged) {
    return &judged->crossing.largest.challenger->config;
}

#endif
