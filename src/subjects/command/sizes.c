#include "subjects/command/sizes.h"

#include "stats/winner.h"
#include "subjects/command/rounds.h"

/* The best of the other thread counts, or -1 if none has run. */
static int best_threaded(const be_runner *runner, size_t knob, size_t winner) {
    const json_t *space = runner->program->space;
    const be_measurement *best = NULL;
    for (size_t i = 1; i < be_knob_count(space, knob); i++) {
        const be_measurement *m = be_race_find(be_runner_study(runner), BE_SEARCH_RACE,
                                               (int)be_knob_set(space, winner, knob, i));
        if (m && (!best || m->level_ns < best->level_ns))
            best = m;
    }
    return best ? best->number : -1;
}

static be_status race(be_runner *runner, size_t winner, const be_pair *pair, be_error *error) {
    const be_program *program = runner->program;
    be_search *search = &runner->search;
    *search = be_runner_question(runner, BE_SIZES_GROUP, BE_FIRST_SIZE_RACE);
    search->sizes = program->sizes;
    search->every_size = program->every_size;
    search->pairs = pair, search->pair_count = pair != NULL;
    runner->later_visits = 1;
    const be_study working = be_study_group(be_runner_study(runner), BE_SEARCH_GROUP);
    bool chosen[BE_MOST_COMBINATIONS];
    for (size_t i = 0; i < search->count; i++)
        chosen[i] =
            working.count <= BE_MOST_BY_SIZE || be_space_distance(program->space, i, winner) < 2;
    runner->chosen = chosen;
    const be_status status = be_runner_search(
        runner, be_bench_left_ns(runner->bench) * (program->regions ? 0.75 : 1), error);
    runner->chosen = NULL, search->pairs = NULL;
    return status;
}

/* With several thread counts, the break-even is that of the winner against itself on the fewest. If
 * that is the winner, the best of the other counts challenges it. */
be_status be_race_sizes(be_runner *runner, size_t winner, be_error *error) {
    if (be_study_group(be_runner_study(runner), BE_SEARCH_GROUP).count < 2)
        return be_journal_note(runner->bench->journal, BE_UNAVAILABLE, "the break-even",
                               "it needs two combinations that work", error);
    const int knob = be_space_find(runner->program->space, BE_THREADS_KNOB);
    if (knob < 0)
        return race(runner, winner, NULL, error);
    const size_t fewest = be_knob_set(runner->program->space, winner, (size_t)knob, 0);
    const int challenger =
        winner == fewest ? best_threaded(runner, (size_t)knob, winner) : (int)winner;
    if (challenger < 0)
        return race(runner, winner, NULL, error);
    json_t *duel = json_pack("{si si}", "baseline", (int)fewest, "challenger", challenger);
    BE_TRY(be_bench_facts(runner->bench, json_pack("{so}", "duel", duel), error));
    return race(runner, winner, &(be_pair){.baseline = (int)fewest, .challenger = challenger},
                error);
}
