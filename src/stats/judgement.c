#include "stats/judgement.h"

#include "runtime/executor.h"

const be_family be_families[BE_FAMILIES] = {{"new threads", &be_executor_spawn},
                                            {"a pool", &be_executor_pool},
                                            {"OpenMP", &be_executor_openmp},
                                            {"GPU", &be_executor_gpu}};

unsigned be_family_of(const be_config *config) {
    unsigned family = 0;
    while (family < BE_FAMILIES && !be_config_is(config, be_families[family].executor))
        family++;
    return family;
}

void be_judge(const be_study *study, be_judgements *judgements) {
    be_pair pairs[2 * BE_MAX_CONFIGS];
    const size_t count = be_pairs_list(study, pairs);
    judgements->count = 0;
    for (size_t i = 0; i < count; i++) {
        be_duels duels;
        be_pair_duels(study, pairs[i], &duels);
        if (duels.count == 0)
            continue;
        be_judgement *judged = &judgements->at[judgements->count++];
        *judged = (be_judgement){.pair = pairs[i], .crossing = be_crossing_find(&duels)};
        const be_duel *largest = &judged->crossing.largest;
        const double one_off_ns = be_phases_total(&largest->challenger->one_off);
        if (one_off_ns > 0 && !judged->crossing.withheld)
            judged->calls_to_repay = be_calls_to_repay(largest, one_off_ns);
    }
}

static int rank(const be_crossing *crossing) {
    static const int ranks[] = {
        [BE_ALWAYS] = 0, [BE_CROSSES] = 1, [BE_UNCLEAR] = 3, [BE_NEVER] = 4};
    return ranks[crossing->verdict] + (crossing->verdict == BE_CROSSES && crossing->until);
}

bool be_judged_better(const be_judgement *a, const be_judgement *b) {
    if (rank(&a->crossing) != rank(&b->crossing))
        return rank(&a->crossing) < rank(&b->crossing);
    if (a->crossing.size != b->crossing.size)
        return a->crossing.size < b->crossing.size;
    if (a->crossing.verdict == BE_UNCLEAR && a->crossing.high != b->crossing.high)
        return a->crossing.high - 1 < b->crossing.high - 1; /* no win at all goes last */
    return a->crossing.largest.ratio.median < b->crossing.largest.ratio.median;
}

bool be_judged_leads(const be_judgements *all, const be_judgement *judged) {
    const be_judgement *best = NULL;
    for (const be_judgement *other = all->at; other < all->at + all->count; other++)
        if (other->pair.best_cpu == judged->pair.best_cpu &&
            strcmp(be_judged_config(other)->executor, be_judged_config(judged)->executor) == 0 &&
            (!best || be_judged_better(other, best)))
            best = other;
    return best == judged;
}
