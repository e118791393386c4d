/* A rule that picks an alternative from one or two sizes, such as "blas if m*n >= 14k, else loop".
 */
#ifndef BE_STATS_RULE_H
#define BE_STATS_RULE_H

#include "records/between.h"
#include "stats/ranges.h"

/* It compares the product of the sizes, each to its power, with a threshold. */
typedef struct be_clause {
    int powers[2];
    bool below; /* it holds below the threshold, and otherwise from it on */
    double threshold;
    int number; /* the alternative to use where it holds */
} be_clause;

/* The first clause that holds decides. */
typedef struct be_rule {
    size_t count;
    be_clause at[BE_MOST_RANGES];
    int otherwise;
} be_rule;

int be_rule_pick(const be_rule *rule, be_size_pair sizes);

/* What each alternative costs at one point: its time over the best time. */
typedef struct be_rule_point {
    be_size_pair sizes;
    double regrets[BE_MOST_ALTERNATIVES];
} be_rule_point;

typedef struct be_rule_regret {
    size_t count;       /* of points. With none, the rest is 1 */
    double mean, worst; /* the mean is geometric */
    be_size_pair worst_at;
} be_rule_regret;

be_rule_regret be_rule_regret_on(const be_rule *rule, const be_rule_point *points, size_t count);

/* The rule with the fewest clauses that is nearly as good as any, on at least one point. */
be_status be_rule_fit(const be_rule_point *points, size_t count, int alternatives, be_rule *rule,
                      be_error *error);

#endif
