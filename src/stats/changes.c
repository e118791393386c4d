#include "stats/changes.h"

#include "records/space.h"

be_duel be_change_duel(const be_study *study, int number) {
    const int race =
        be_race_find(study, BE_CONFIRMING_RACE, number) ? BE_CONFIRMING_RACE : BE_SEARCH_RACE;
    const be_measurement *plain = be_race_find(study, race, 0),
                         *changed = be_race_find(study, race, number);
    return plain && changed ? be_duel_in(study, plain, changed) : (be_duel){0};
}

int be_best_change(const be_study *study) {
    int best = 0;
    double best_ratio = INFINITY;
    for (int number = 1; (size_t)number < be_space_count(json_object_get(study->facts, "knobs"));
         number++) {
        const be_duel duel = be_change_duel(study, number);
        if (duel.challenger && duel.challenger->race == BE_CONFIRMING_RACE && !duel.disturbed &&
            be_outcome_of(duel.ratio) == BE_FASTER &&
            duel.ratio.median * BE_NO_WORSE_MARGIN < best_ratio)
            best = number, best_ratio = duel.ratio.median;
    }
    return best;
}
