/* What a rule for picking configs loses, over the sizes of a check. */
#ifndef BE_STATS_REGRET_H
#define BE_STATS_REGRET_H

#include "base/json.h"

/* A regret is the rule's time over the best time. */
typedef struct be_regret {
    size_t count;       /* of sizes. With none, all else is 0 */
    double mean, worst; /* the mean is geometric */
    /* Among the sizes at which the profile's pick is clearly slower than the best. */
    double worst_clear, worst_clear_size;
} be_regret;

/* One of a row's times over another; 0 if it lacks either. */
double be_ratio_in(const json_t *row, const char *key, const char *over);

/* Of the rule whose time the rows hold under this key. */
be_regret be_regret_of(const json_t *rows, const char *key);

#endif
