/* From a `between` study to the rule that it advises. */
#ifndef BE_STATS_CHOICE_H
#define BE_STATS_CHOICE_H

#include "stats/rule.h"

typedef struct be_advised_rule {
    be_rule rule;
    be_rule_regret on_new_points; /* only two sizes have any */
} be_advised_rule;

/* With one size the rule has its switches, and with two it is fitted. Fails if the study supports
 * no advice. */
be_status be_rule_of(const be_study *study, be_advised_rule *advised, be_error *error);

/* The fastest in this one's race; with `other`, the fastest but for this one, or NULL. */
const be_measurement *be_fastest_beside(const be_study *slice, const be_measurement *m, bool other);

#endif
