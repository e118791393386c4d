/* What has moved between two runs, beyond the drift that any two runs show. */
#ifndef BE_COMPARE_CONTRAST_H
#define BE_COMPARE_CONTRAST_H

#include "compare/digest.h"

typedef struct be_change {
    const be_figure *before, *after;
    be_interval
        ratio;   /* after over before; all the rows' intervals hold together 95% of the time */
    bool judged; /* neither was disturbed */
    bool moved;
    size_t sizes; /* unless 0, it stands for a whole curve of so many, by the one with the median
                     ratio */
    be_reference excuse; /* this has moved with it, so it was the machine; BE_REFERENCES: none */
    double excuse_ratio;
} be_change;

/* Its rows are each break-even point, and each curve at the two ends of the sizes that both have,
 * and each serial one as a whole. */
typedef struct be_contrast {
    const be_digest *before, *after;
    size_t count, judged, moved;
    size_t curves, lost_curves; /* of times: all that `before` has, and those that `after` lacks */
    be_change *changes;
} be_contrast;

/* `peers` is how many contrasts are being made together. Free ->changes in any case. */
be_status be_contrast_of(const be_digest *before, const be_digest *after, size_t peers,
                         be_contrast *contrast, be_error *error);

/* Between two audits, [{kind, before_ns, after_ns}] for each kind of cost that is notable in
 * either. By kind, since an edit moves the lines. Empty for other runs. */
json_t *be_cost_changes(const be_contrast *contrast);

/* False for a metric that has changed its sign, or has been zero. */
static inline bool be_has_ratio(const be_change *change) {
    return be_have_ratio(change->before->sense, change->before->value.median,
                         change->after->value.median);
}

/* Whether a time has moved, and grown by more than this share. */
static inline bool be_is_regression(const be_change *change, double share) {
    return change->moved && !change->before->break_even && change->ratio.median > 1 + share;
}

#endif
