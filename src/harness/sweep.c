/* A sweep goes in stages, and every race of a stage is visited by each of the stage's processes. So
 * a race's samples are spread over the whole stage. The first stage is the grid, whose first
 * process finds out which sizes the budget allows. Each later one has the races that the verdicts
 * ask for.
 *
 * With six processes an interval is their whole range, which one stall can stretch. So after each
 * comes an extra one, which starts no CUDA and visits as many of the cheapest races as it can. */
#include "harness/sweep.h"

#include "base/clock.h"
#include "harness/agenda.h"
#include "harness/refine.h"
#include "harness/start_up.h"
#include "harness/thrift.h"

#include <stdlib.h>

/* Of a sweep's time. The rest is for sizes whose fewest rounds take longer, and for refining. */
static const double grid_share = 0.5;
/* What an extra process may always take, as a share of a full one's time. */
static const double least_extra_share = 0.15;
static const double cold_share = 0.2;
/* From a serial call of this length on, a race's cost is its calls. */
static const double dear_call_ns = 1e6;

/* In the notebook. */
typedef struct progress {
    bool scouted;
    unsigned stages, visits_left;
    int closed;    /* races up to this number belong to stages that are over */
    int inherited; /* and up to this one to the run that is being resumed */
    int64_t stage_deadline_ns;
    double spare_ns;
    bool out[BE_MAX_CONFIGS];
    be_curve least;                 /* what a visit to the grid costs, by size */
    double visit_ns[BE_MAX_AGENDA]; /* and to each race, by its number */
} progress;

_Static_assert(sizeof(progress) <= BE_NOTEBOOK_BYTES, "it fits into the notebook");

typedef struct sweeper {
    be_bench *bench;
    be_sweep sweep;
    progress *so_far;
    int last_race;
    bool extra; /* this process is one */
    be_agenda agenda;
} sweeper;

static double *visit_ns(const sweeper *s, int race) {
    return &s->so_far->visit_ns[race % BE_MAX_AGENDA];
}

static bool is_cold(const be_config *config) {
    return be_config_has(config, BE_NEEDS_NEW_PROCESS);
}

/* A config that fails here is left out of all races that are still to be planned. */
static be_status visit(sweeper *s, be_entry *entry, double budget_ns, be_error *error) {
    be_race *race = &entry->race;
    be_configs configs = s->sweep.configs;
    for (size_t i = 0; i < configs.count; i++)
        configs.out[i] |= !entry->in[i] || (s->extra && !be_config_is_cpu(&configs.at[i])) ||
                          (!race->revisit && s->so_far->out[i]);
    const be_configs asked = configs;
    race->problem = s->sweep.problem;
    race->number = race->number ? race->number : ++s->last_race;
    race->budget_ns = budget_ns;
    const be_status status = be_race_run(s->bench, race, &configs, error);
    for (size_t i = 0; i < configs.count; i++)
        s->so_far->out[i] |= configs.out[i] && !asked.out[i];
    if (!s->extra)
        *visit_ns(s, race->number) = race->least_ns;
    return status;
}

static be_status note_size(const sweeper *s, uint64_t size, bool and_more, const char *why,
                           be_error *error) {
    const be_text what =
        be_textf("%s%s", be_format_items(size, s->sweep.problem->workload.items).text,
                 and_more ? " and more" : "");
    return be_journal_note(s->bench->journal, BE_UNAVAILABLE, what.text, why, error);
}

/* What the pauses of one race come to, in all processes. A turn is a warm-up and a timed call. */
static double gaps_ns(const sweeper *s, const be_entry *like) {
    double turns = 0;
    for (size_t i = 0; i < s->sweep.configs.count; i++)
        turns +=
            like->in[i] && !s->sweep.configs.out[i] ? __builtin_popcount(like->race.halves) : 0;
    return BE_MIN_SAMPLES * turns * 2 * s->bench->pattern.gap_ns;
}

/* Where the gaps alone are past the budget, that is known before any race. Returns whether it is
 * so. */
static bool foresee_gaps(const sweeper *s, const be_entry *like, bool thins, be_list *sizes,
                         double budget_ns) {
    if (gaps_ns(s, like) * (double)sizes->count <= budget_ns || s->agenda.count)
        return false;
    if (thins)
        be_thin_cheap_sizes(sizes, 1, gaps_ns(s, like), budget_ns);
    be_bench_foresee(s->bench, gaps_ns(s, like) * (double)sizes->count);
    return true;
}

/* The first visit to each size that the budget allows. Costs are counted for all processes, and
 * beyond that of the cheapest size. */
static be_status scout(sweeper *s, be_list sizes, be_entry like, double budget_ns,
                       be_error *error) {
    const double processes = be_bench_processes(s->bench);
    const bool cold = like.race.serves.challenger;
    double least_ns[BE_MAX_LIST] = {0}, left_ns = budget_ns, cheapest_ns = INFINITY, owed_ns = 0;
    bool thins = s->sweep.own_grid && !cold && sizes.count > 12;
    thins &= !foresee_gaps(s, &like, thins, &sizes, budget_ns);
    for (size_t at = 0; at < sizes.count && !s->so_far->out[0]; at++) {
        const uint64_t size = sizes.values[at];
        if (be_agenda_find(&s->agenda, size, like.race.serves))
            continue;
        const be_grid_step step =
            cold || s->sweep.every_size
                ? BE_GRID_RACE
                : be_grid_next(&sizes, at, least_ns, fmax(0, left_ns), budget_ns);
        if (step == BE_GRID_END)
            return note_size(s, size, at + 1 < sizes.count, "no time is left; raise --budget",
                             error);
        if (step == BE_GRID_PASS) {
            memmove(sizes.values + at, sizes.values + at + 1, (--sizes.count - at) * sizeof size);
            at--;
            BE_TRY(note_size(s, size, false, "the time went to the largest size; raise --budget",
                             error));
            continue;
        }
        be_entry entry = like;
        entry.race.size = size;
        entry.race.phases =
            at == 0 || at + 1 == sizes.count ||
            (!cold && !s->sweep.every_size && be_grid_may_end(&sizes, at, least_ns, left_ns));
        const double share_ns = fmax(0, left_ns - (1 - grid_share) * budget_ns) *
                                be_share_of_rest(&sizes, at) / (4 * processes);
        const int64_t start_ns = be_now_ns();
        const be_status status = visit(s, &entry, cold ? 0 : share_ns, error);
        if (status == BE_UNAVAILABLE)
            return note_size(s, size, at + 1 < sizes.count, be_textf("%s", error->message).text,
                             error);
        BE_TRY(status);
        cheapest_ns = fmin(cheapest_ns, processes * entry.race.least_ns);
        least_ns[at] = entry.race.first_ns < BE_TELLING_CALL_NS
                           ? 0
                           : processes * entry.race.least_ns - cheapest_ns;
        left_ns -= be_since_ns(start_ns) + (processes - 1) * entry.race.least_ns;
        if (thins && at == 1)
            be_thin_cheap_sizes(&sizes, at, cheapest_ns, left_ns);
        owed_ns += (processes - 1) * entry.race.least_ns;
        be_bench_foresee(
            s->bench, owed_ns + (at && !cold ? cheapest_ns * (double)(sizes.count - at - 1) : 0));
        if (s->sweep.own_grid && !cold && at > 1 && entry.race.first_ns > dear_call_ns) {
            const double kept =
                be_thin_dear_sizes(be_journal_study(s->bench->journal), entry.race.number, &sizes,
                                   at, &like, least_ns[at], left_ns);
            least_ns[at] *= kept, least_ns[at - 1] *= kept;
        }
        if (!cold)
            be_curve_add(&s->so_far->least, size, (be_cost){.ns = entry.race.least_ns});
    }
    return BE_OK;
}

/* Its rivals are serial and the widest pool, on as many sizes as its share of the
 * time allows. A cold start's curve is nearly flat, so the two ends say most of it. */
static be_status scout_cold(sweeper *s, int number, double *budget_ns, be_error *error) {
    const be_configs *configs = &s->sweep.configs;
    const double size_ns = BE_MIN_SAMPLES * s->bench->rig->gpu.process_ns;
    if (2 * size_ns > 0.8 * be_bench_study_left_ns(s->bench, 0) && !s->sweep.every_size)
        return be_journal_note(s->bench->journal, BE_UNAVAILABLE, configs->at[number].executor,
                               BE_TOO_FEW_START_UPS, error);
    be_entry like = {.race.serves.challenger = number};
    for (size_t i = 0; i < configs->count; i++)
        like.in[i] = i == 0 || (int)i == number ||
                     (be_config_is(&configs->at[i], BE_ON_PLACED_THREADS) &&
                      (i + 1 == configs->count ||
                       be_executor_of(&configs->at[i]) != be_executor_of(&configs->at[i + 1])));
    be_list sizes = s->sweep.sizes;
    const size_t count = (size_t)fmax(2, cold_share * *budget_ns / size_ns);
    if (count == 2 && s->sweep.own_grid && sizes.count > 12)
        sizes.count -= 3; /* making the largest's data again would cost as much as the starts */
    sizes = be_thin_out(&sizes, count);
    const int64_t start_ns = be_now_ns();
    BE_TRY(scout(s, sizes, like, *budget_ns, error));
    *budget_ns =
        fmax(*budget_ns / 3, *budget_ns - be_bench_processes(s->bench) * be_since_ns(start_ns));
    return BE_OK;
}

static be_status scout_grid(sweeper *s, be_error *error) {
    const be_configs *configs = &s->sweep.configs;
    double budget_ns =
        be_bench_study_left_ns(s->bench, BE_LEAST_STAGES * be_bench_processes(s->bench));
    const double whole_ns = -be_since_ns(s->bench->replica.study_deadline_ns);
    const int64_t end_ns = be_now_ns() + (int64_t)(grid_share * whole_ns);
    s->so_far->spare_ns = BE_REFINING_SHARE * whole_ns / 3;
    budget_ns *= 1 - BE_REFINING_SHARE / 2;
    be_entry like = {.race.halves =
                         1U << BE_MAIN_HALF | (s->bench->also_fresh ? 1U << BE_FRESH_HALF : 0)};
    for (size_t i = 0; i < configs->count; i++) {
        like.in[i] = !is_cold(&configs->at[i]);
        if (!like.in[i] && !configs->out[i])
            BE_TRY(scout_cold(s, (int)i, &budget_ns, error));
    }
    BE_TRY(scout(s, s->sweep.sizes, like, budget_ns, error));
    s->so_far->stage_deadline_ns = end_ns;
    return BE_OK;
}

static unsigned visits_a_stage(const sweeper *s) {
    return be_bench_processes(s->bench) * (be_bench_processes(s->bench) == BE_PROCESSES ? 2 : 1);
}

static double agenda_ns(const be_agenda *agenda) {
    double total_ns = 0;
    for (size_t i = 0; i < agenda->count; i++)
        total_ns += agenda->at[i].least_ns;
    return total_ns;
}

static int cheaper_first(const void *left, const void *right) {
    const be_entry *a = left, *b = right;
    return (a->least_ns > b->least_ns) - (a->least_ns < b->least_ns);
}

static bool has_cpu_challenger(const sweeper *s, const be_entry *entry) {
    bool found = entry->race.serves.challenger == 0;
    for (size_t i = 1; i < s->sweep.configs.count; i++)
        found |= entry->race.challenges[i] && be_config_is_cpu(&s->sweep.configs.at[i]);
    return found;
}

/* Keeps the cheapest, in the time that the stage's full processes will leave. */
static void trim_for_extra(sweeper *s) {
    be_agenda *agenda = &s->agenda;
    const unsigned full_left = s->so_far->visits_left / 2;
    const double full_ns = agenda_ns(agenda);
    double left_ns =
        fmax(least_extra_share * full_ns,
             (-be_since_ns(s->so_far->stage_deadline_ns) - full_left * full_ns) / (full_left + 1));
    qsort(agenda->at, agenda->count, sizeof *agenda->at, cheaper_first);
    size_t kept = 0;
    for (const be_entry *entry = agenda->at; entry < agenda->at + agenda->count; entry++)
        if (!entry->race.serves.best_cpu && has_cpu_challenger(s, entry) &&
            (left_ns -= entry->least_ns) >= 0)
            agenda->at[kept++] = *entry;
    agenda->count = kept;
}

/* Each race gets the least that it needs, and an equal share of what is left over. */
static be_status visit_agenda(sweeper *s, be_error *error) {
    be_entry *const first = s->agenda.at;
    const int64_t deadline_ns =
        be_now_ns() - (int64_t)(be_since_ns(s->so_far->stage_deadline_ns) / s->so_far->visits_left);
    double needed_ns = agenda_ns(&s->agenda);
    /* Cold starts go first, while this process has no context. */
    for (int cold = 1; cold >= 0; cold--) {
        for (size_t i = 0, done = 0; i < s->agenda.count; i++) {
            be_entry *entry = &first[i];
            if (is_cold(&s->sweep.configs.at[entry->race.serves.challenger]) != cold)
                continue;
            const double spare_ns =
                fmax(0, -be_since_ns(deadline_ns) - needed_ns) / (double)(s->agenda.count - done++);
            be_error cause;
            const be_status status = visit(s, entry, cold ? 0 : entry->least_ns + spare_ns, &cause);
            if (status == BE_UNAVAILABLE)
                BE_TRY(note_size(s, entry->race.size, false, cause.message, error));
            else if (status != BE_OK)
                return BE_FAIL(error, status, "%s", cause.message);
            needed_ns -= entry->least_ns;
        }
    }
    return BE_OK;
}

/* Leaves on the agenda the races of this stage. */
static void keep_open_races(sweeper *s) {
    size_t kept = 0;
    for (be_entry *entry = s->agenda.at; entry < s->agenda.at + s->agenda.count; entry++) {
        const int number = entry->race.number;
        if (number <= s->so_far->closed ||
            (number <= s->so_far->inherited && entry->visits >= be_bench_processes(s->bench)))
            continue;
        entry->least_ns = *visit_ns(s, number);
        s->agenda.at[kept++] = *entry;
    }
    s->agenda.count = kept;
}

/* A grid without verdicts answers nothing, so the races that they need are worth an overrun. */
static void begin_stage(sweeper *s) {
    progress *so_far = s->so_far;
    const unsigned processes = be_bench_processes(s->bench);
    so_far->closed = s->last_race;
    s->agenda.count = 0;
    if (s->bench->replica.crashed || ++so_far->stages == BE_MOST_STAGES)
        return;
    be_sweep rest = s->sweep;
    for (size_t i = 0; i < rest.configs.count; i++)
        rest.configs.out[i] |= so_far->out[i];
    const be_refining what = {.sweep = &rest,
                              .least = &so_far->least,
                              .processes = processes,
                              .left_ns = be_bench_study_left_ns(s->bench, 0),
                              .start_ns =
                                  s->bench->rig->gpu.api ? s->bench->rig->gpu.process_ns : 0,
                              .spare_ns = so_far->stages <= BE_LEAST_STAGES ? so_far->spare_ns : 0,
                              .first = so_far->stages == 1};
    be_refine(be_journal_study(s->bench->journal), &what, &s->agenda);
    so_far->visits_left = visits_a_stage(s);
    so_far->stage_deadline_ns = be_now_ns() + (int64_t)(0.3 * what.left_ns);
}

/* A run that was cut off may have recorded only the first configs of its last race. */
static be_status withdraw_torn_race(const sweeper *s, be_error *error) {
    const be_study *study = be_journal_study(s->bench->journal);
    const be_configs *configs = &s->sweep.configs;
    if (!study->count)
        return BE_OK;
    const be_measurement last = study->measurements[study->count - 1];
    bool whole = true;
    for (size_t i = (size_t)last.number + 1; i < configs->count; i++)
        whole &= configs->out[i] || is_cold(&configs->at[i]);
    if (!last.config.executor ||
        (last.serves.challenger ? last.number >= last.serves.challenger : whole))
        return BE_OK;
    while (study->count && study->measurements[study->count - 1].race == last.race)
        BE_TRY(
            be_journal_withdraw(s->bench->journal, &study->measurements[study->count - 1], error));
    return BE_OK;
}

static be_status take_step(sweeper *s, be_error *error) {
    if (!s->so_far->scouted)
        BE_TRY(withdraw_torn_race(s, error));
    progress *so_far = s->so_far;
    s->last_race = be_agenda_read(be_journal_study(s->bench->journal), &s->agenda);
    s->bench->replica.again = true;
    if (!so_far->scouted) {
        so_far->inherited = s->bench->replica.crashed ? 0 : s->last_race;
        if (!s->bench->replica.crashed)
            BE_TRY(scout_grid(s, error));
        so_far->scouted = true;
        so_far->visits_left = visits_a_stage(s) - 1;
        return BE_OK;
    }
    keep_open_races(s);
    if (!so_far->visits_left || !s->agenda.count)
        begin_stage(s);
    s->bench->replica.again = s->agenda.count > 0;
    if (!s->agenda.count)
        return BE_OK;
    s->extra = visits_a_stage(s) > BE_PROCESSES && so_far->visits_left % 2;
    if (s->extra)
        trim_for_extra(s);
    BE_TRY(visit_agenda(s, error));
    so_far->visits_left--;
    return BE_OK;
}

/* Where processes are too dear to have several, one goes through all the stages. */
static be_status take_steps(sweeper *s, be_error *error) {
    BE_TRY(be_configs_admit(s->bench, s->sweep.problem, &s->sweep.configs, error));
    do {
        BE_TRY(take_step(s, error));
        for (size_t i = 0; be_bench_processes(s->bench) == 1 && i < s->sweep.configs.count; i++)
            s->sweep.configs.out[i] |=
                is_cold(&s->sweep.configs.at[i]) && s->bench->rig->gpu.touched;
    } while (s->bench->replica.again && be_bench_processes(s->bench) == 1);
    return BE_OK;
}

/* The sizes above one that the workload declines may well suit it. */
static be_status leave_out_declined(sweeper *s, be_error *error) {
    be_list *sizes = &s->sweep.sizes;
    size_t kept = 0;
    for (size_t i = 0; i < sizes->count; i++) {
        be_error cause;
        if (be_round_size(s->sweep.problem, &(uint64_t){sizes->values[i]}, &cause) ==
            BE_UNAVAILABLE)
            BE_TRY(note_size(s, sizes->values[i], false, cause.message, error));
        else
            sizes->values[kept++] = sizes->values[i];
    }
    sizes->count = kept;
    return BE_OK;
}

be_status be_sweep_run(be_bench *bench, const be_sweep *asked, be_error *error) {
    sweeper *s = calloc(1, sizeof *s);
    if (!s)
        return BE_NO_MEMORY(error);
    s->bench = bench;
    s->so_far = (progress *)bench->replica.notebook->pages;
    s->sweep = *asked;
    s->sweep.sizes = be_rounded_sizes(asked->problem, &asked->sizes);
    be_status status = leave_out_declined(s, error);
    if (status == BE_OK && s->sweep.sizes.count)
        status = take_steps(s, error);
    free(s);
    return status;
}
