#include "stats/regret.h"

#include <math.h>

double be_ratio_in(const json_t *row, const char *key, const char *over) {
    const double ratio = be_json_number_at(row, key) / be_json_number_at(row, over);
    return ratio > 1e-9 && ratio < 1e15 ? ratio : 0;
}

be_regret be_regret_of(const json_t *rows, const char *key) {
    be_regret regret = {0};
    double log_sum = 0;
    const json_t *row;
    BE_JSON_EACH(row, rows) {
        const double ratio = be_ratio_in(row, key, "best_ns");
        if (ratio == 0)
            continue;
        log_sum += log(ratio), regret.worst = fmax(regret.worst, ratio), regret.count++;
        if (json_is_true(json_object_get(row, "clearly_slower")) && ratio > regret.worst_clear)
            regret.worst_clear = ratio, regret.worst_clear_size = be_json_number_at(row, "size");
    }
    regret.mean = regret.count ? exp(log_sum / (double)regret.count) : 0;
    return regret;
}
