#include "subjects/workload/race.h"

#include "base/clock.h"
#include "runtime/label.h"
#include "runtime/profile/tuning.h"
#include "search/question.h"
#include "subjects/workload/concurrent_plans.h"
#include "subjects/workload/first_calls.h"

#include <stdlib.h>

enum { UNLISTED = BE_MAX_CONFIGS };

/* What the search's races spend on each config in a pattern, beside as much as their data took. */
static const double brief_sampling_ns = 1.5e6;

/* One config that takes part. */
typedef struct lane {
    size_t index; /* among the race's configs, or UNLISTED */
    be_entry entry;
    be_concurrent_plans plans;
    double fixed_ns; /* on opening, checking and closing it */
    be_measurement measurements[BE_PATTERNS];
    be_text runtime; /* for those, once the plans are closed */
} lane;

typedef struct racer {
    be_bench *bench;
    be_race *race;
    be_configs *configs;
    size_t count;
    size_t serial;          /* its lane, if a fresh pattern needs it */
    be_caller_threads team; /* zeros unless the pattern has callers */
    unsigned datasets;      /* that have been laid out */
    be_dataset *data;       /* one for each caller */
    be_caller *callers;     /* for each lane, one for each dataset */
    be_timed *timed;
    lane lanes[];
} racer;

bool be_configs_add(be_configs *configs, be_config config) {
    if (configs->count == BE_MAX_CONFIGS)
        return false;
    configs->at[configs->count++] = config;
    return true;
}

static be_status lay_out(const be_bench *bench, be_rig *rig, const be_problem *problem,
                         uint64_t size, const be_configs *configs, be_dataset *data,
                         be_error *error) {
    unsigned workers = bench->rig->machine.usable_cpus;
    for (const be_config *config = configs->at; config < configs->at + configs->count; config++)
        workers = BE_MAX(workers, be_config_workers(config));
    for (size_t i = 0; problem->tuning && i < problem->tuning->count; i++) {
        const be_config *config = &problem->tuning->curves[i].config;
        workers = BE_MAX(workers, be_config_workers(config));
    }
    const be_status status = be_dataset_lay_out(data, rig, problem, size, workers, error);
    data->has_other_callers = bench->pattern.callers > 0;
    data->problem.shared = bench->replica.shared;
    return status;
}

be_status be_configs_admit(be_bench *bench, const be_problem *problem, be_configs *configs,
                           be_error *error) {
    be_dataset data;
    uint64_t size = 1;
    while (size < problem->workload.default_size &&
           be_round_size(problem, &(uint64_t){size}, error) == BE_UNAVAILABLE)
        size *= 10;
    BE_TRY(lay_out(bench, bench->rig, problem, size, configs, &data, error));
    for (size_t i = 0; i < configs->count; i++) {
        be_error reason;
        const be_status status = be_drive_admit(&data, &configs->at[i], &(be_config){0}, &reason);
        configs->out[i] = status != BE_OK;
        if (status != BE_OK)
            BE_TRY(be_journal_note(bench->journal, status, configs->at[i].executor, reason.message,
                                   error));
    }
    return BE_OK;
}

be_text be_race_subject(const be_race *race) {
    return be_format_items(race->size, race->problem->workload.items);
}

static be_entry entry_at(const racer *all, size_t index) {
    return all->race->entries
               ? all->race->entries[index]
               : (be_entry){(int)index, 1U << BE_MAIN_PATTERN, all->bench->replica.number == 0};
}

static be_config config_of(const racer *all, const lane *one) {
    return one->index == UNLISTED ? BE_CONFIG(&be_executor_serial, .pin = all->bench->pin)
                                  : all->configs->at[one->index];
}

static be_status put_out(racer *all, size_t index, be_status status, const be_error *cause,
                         be_error *error) {
    be_journal *journal = all->bench->journal;
    const be_text label = be_config_label(&all->configs->at[index], BE_LABEL_SHORT);
    const be_entry entry = entry_at(all, index);
    all->configs->out[index] = true;
    if (!entry.is_new)
        BE_TRY(be_journal_withdraw(journal,
                                   &(be_measurement){.label = label.text,
                                                     .race = all->bench->races,
                                                     .number = entry.number},
                                   error));
    return be_journal_note(journal, status,
                           be_textf("%s at %s", label.text, be_race_subject(all->race).text).text,
                           cause->message, error);
}

static be_status record(racer *all, size_t at, double setup_ns, be_error *error) {
    lane *one = &all->lanes[at];
    const be_timed *timed = &all->timed[at];
    if (one->index == UNLISTED)
        return BE_OK;
    if (timed->status != BE_OK)
        return put_out(all, one->index, timed->status, &timed->error, error);
    const be_text label = be_config_label(&all->configs->at[one->index], BE_LABEL_SHORT);
    for (be_pattern_index pattern = 0; pattern < BE_PATTERNS; pattern++) {
        be_measurement *m = &one->measurements[pattern];
        if (!m->samples.count)
            continue;
        be_add_first_call(be_journal_study(all->bench->journal), m);
        m->label = label.text;
        m->group = all->race->group;
        m->race = all->bench->races;
        m->number = one->entry.number;
        m->stage = all->race->stage;
        m->samples.searched = all->race->entries != NULL;
        m->effort.own_ns += one->fixed_ns / __builtin_popcount(one->entry.patterns);
        m->effort.setup_ns = setup_ns;
        m->effort = m->first_effort = m->samples.searched ? m->effort : (be_effort){0};
        BE_TRY(be_journal_samples(all->bench->journal, m, pattern == BE_FRESH_PATTERN, error));
    }
    return BE_OK;
}

/* All share one copy of the data, so its pages go where the widest placed config wants them. */
static be_status open_data(const racer *all, be_dataset *data, be_error *error) {
    be_config widest = {0};
    for (const lane *one = all->lanes; one < all->lanes + all->count; one++) {
        const be_config config = config_of(all, one);
        if (one->index != UNLISTED && be_config_has(&config, BE_TAKES_PLACEMENT) &&
            config.threads > widest.threads)
            widest = config;
    }
    return widest.threads ? be_dataset_open(data, widest.threads, widest.pin, error)
                          : be_dataset_open(data, data->storage.rig->machine.usable_cpus,
                                            all->bench->pin, error);
}

/* Returns what the rounds that it could not do without took. */
static double sample_pattern(racer *all, be_pattern_index index, double budget_ns) {
    be_pattern pattern = all->bench->pattern;
    pattern.cache = index == BE_FRESH_PATTERN ? BE_CACHE_FRESH : pattern.cache;
    size_t running = 0;
    for (size_t i = 0; i < all->count; i++) {
        all->timed[i].sits_out = !(all->lanes[i].entry.patterns >> index & 1);
        be_concurrent_plans_follow(&all->lanes[i].plans,
                                   all->timed[i].sits_out ? (be_pattern){0} : pattern,
                                   &all->timed[i]);
        all->timed[i].spent_ns = 0;
        running += !all->timed[i].sits_out;
    }
    if (!running)
        return 0;
    const bool brief = all->race->entries != NULL;
    const double least_ns = be_bench_resample(
        all->bench, all->timed, all->count,
        budget_ns + (brief ? (double)running * brief_sampling_ns : 0), brief ? BE_MOST_ROUNDS : 0);
    for (size_t i = 0; i < all->count; i++)
        be_caller_deduct(all->lanes[i].plans.callers, all->lanes[all->serial].plans.callers,
                         &all->timed[i]);
    for (size_t i = 0; i < all->count; i++) {
        lane *one = &all->lanes[i];
        be_timed *timed = &all->timed[i];
        if (timed->status != BE_OK || !timed->samples.count)
            continue;
        if (all->race->phases && index == BE_MAIN_PATTERN && one->entry.is_new &&
            one->index != UNLISTED && !pattern.callers)
            be_caller_time_phases(one->plans.callers, timed);
        one->measurements[index] = be_concurrent_plans_measurement(&one->plans);
        one->runtime = be_textf(
            "%s", one->plans.callers->plan.runtime ? one->plans.callers->plan.runtime : "");
        one->measurements[index].runtime = one->runtime.text;
        one->measurements[index].samples = timed->samples;
        one->measurements[index].effort.own_ns = timed->spent_ns;
    }
    return least_ns;
}

/* A clock that stands still while CUDA starts and references are computed. Those are done once. */
static double lane_clock_ns(const racer *all) {
    double ns = (double)be_now_ns() - all->bench->rig->gpu.startup_ns;
    for (unsigned i = 0; i < all->datasets; i++)
        ns -= all->data[i].reference_ns;
    return ns;
}

/* Every process checks every config. A config's first process is thorough, and checks it again at
 * the end. */
static be_status run_lanes(racer *all, be_error *error) {
    be_race *race = all->race;
    const double start_ns = lane_clock_ns(all);
    for (unsigned i = 0; i < all->datasets; i++)
        BE_TRY(open_data(all, &all->data[i], error));
    const double data_ns = lane_clock_ns(all) - start_ns;
    for (size_t i = 0; i < all->count; i++) {
        lane *one = &all->lanes[i];
        const be_config config = config_of(all, one);
        one->fixed_ns = -lane_clock_ns(all);
        one->plans.callers = &all->callers[i * all->datasets];
        be_concurrent_plans_open(&one->plans, all->team.count ? &all->team : NULL, all->data,
                                 &config, &all->timed[i]);
        be_concurrent_plans_check(&one->plans, &all->timed[i], one->entry.is_new);
        one->fixed_ns += lane_clock_ns(all);
    }
    race->least_ns = lane_clock_ns(all) - start_ns;
    const double budget_ns =
        race->entries ? data_ns : fmax(race->budget_ns - race->least_ns, race->budget_ns / 2);
    if (race->alone && all->lanes->entry.is_new)
        be_bench_foresee(all->bench, (be_bench_processes(all->bench) - 1) * race->least_ns +
                                         BE_MIN_SAMPLES * 2 * all->bench->pattern.gap_ns);
    for (be_pattern_index pattern = 0; pattern < BE_PATTERNS; pattern++)
        race->least_ns += sample_pattern(all, pattern, budget_ns);
    for (size_t i = 0; i < all->count; i++) {
        all->lanes[i].fixed_ns -= lane_clock_ns(all);
        if (all->lanes[i].entry.is_new)
            be_concurrent_plans_check(&all->lanes[i].plans, &all->timed[i], false);
        all->lanes[i].fixed_ns += lane_clock_ns(all);
    }
    return BE_OK;
}

/* A fresh pattern is measured against serial's cycle, so serial runs even where it is not listed.
 */
static void find_serial(racer *all) {
    while (all->serial < all->count &&
           !be_config_is(&all->configs->at[all->lanes[all->serial].index], &be_executor_serial))
        all->serial++;
    if (all->serial < all->count)
        return;
    if (all->bench->pattern.cache == BE_CACHE_FRESH)
        all->lanes[all->count++] =
            (lane){.index = UNLISTED, .entry.patterns = 1U << BE_MAIN_PATTERN};
    else
        all->serial = 0;
}

/* Each caller's data is different, so that a plug-in that mixes them up gives a wrong answer. */
static be_status lay_out_all(racer *all, be_error *error) {
    const be_bench *bench = all->bench;
    const be_race *race = all->race;
    if (bench->pattern.callers)
        BE_TRY(be_caller_threads_open(&all->team, bench->rig, bench->pattern.callers, error));
    for (be_problem problem = *race->problem; all->datasets < be_callers_of(bench->pattern);
         problem.seed++) {
        be_rig *rig =
            all->team.count ? be_caller_threads_rig(&all->team, all->datasets) : bench->rig;
        BE_TRY(lay_out(bench, rig, &problem, race->size, all->configs, &all->data[all->datasets++],
                       error));
    }
    all->data->delivery = bench->replica.number ? (be_delivery){0} : race->delivery;
    return BE_OK;
}

static be_status fill_lanes(racer *all, be_error *error) {
    BE_TRY(lay_out_all(all, error));
    for (size_t i = 0; i < all->configs->count; i++) {
        if (all->configs->out[i])
            continue;
        be_error reason;
        const be_status status =
            be_drive_admit(all->data, &all->configs->at[i], &(be_config){0}, &reason);
        if (status == BE_OK)
            all->lanes[all->count++] = (lane){.index = i, .entry = entry_at(all, i)};
        else
            BE_TRY(put_out(all, i, status, &reason, error));
    }
    if (all->count)
        find_serial(all);
    return BE_OK;
}

/* Whatever no lane has spent is the race's set-up. */
static be_status run_and_record(racer *all, be_error *error) {
    const be_gpu *gpu = &all->bench->rig->gpu;
    double setup_ns = gpu->startup_ns - (double)be_now_ns();
    be_status status = fill_lanes(all, error);
    if (status == BE_OK && all->count)
        status = run_lanes(all, error);
    const int64_t closing_ns = be_now_ns();
    for (lane *one = all->lanes; one < all->lanes + all->count; one++) {
        const int64_t start_ns = be_now_ns();
        be_concurrent_plans_close(&one->plans);
        one->fixed_ns += be_since_ns(start_ns);
        setup_ns -= one->fixed_ns;
        for (be_pattern_index pattern = 0; pattern < BE_PATTERNS; pattern++)
            setup_ns -= one->measurements[pattern].effort.own_ns;
    }
    for (unsigned i = 0; i < all->datasets; i++)
        be_dataset_close(&all->data[i]);
    be_caller_threads_close(&all->team);
    all->race->least_ns += be_since_ns(closing_ns);
    setup_ns += (double)be_now_ns() - gpu->startup_ns;
    for (size_t i = 0; status == BE_OK && i < all->count; i++)
        status = record(all, i, fmax(setup_ns, 0), error);
    return status;
}

be_status be_race_run(be_bench *bench, be_race *race, be_configs *configs, be_error *error) {
    be_bench_progress(bench, be_race_subject(race).text);
    bench->races = race->number ? race->number : bench->races + 1;
    const size_t lanes = configs->count + 1, callers = be_callers_of(bench->pattern);
    racer *all = calloc(1, sizeof *all + lanes * sizeof *all->lanes);
    if (!all)
        return BE_NO_MEMORY(error);
    *all = (racer){.bench = bench,
                   .race = race,
                   .configs = configs,
                   .data = calloc(callers, sizeof *all->data),
                   .callers = calloc(lanes * callers, sizeof *all->callers),
                   .timed = calloc(lanes, sizeof *all->timed)};
    const be_status status =
        all->data && all->callers && all->timed ? run_and_record(all, error) : BE_NO_MEMORY(error);
    free(all->timed);
    free(all->callers);
    free(all->data);
    free(all);
    return status;
}

be_status be_race_try(be_bench *bench, be_race *race, be_configs *configs, be_error *error) {
    const be_status status = be_race_run(bench, race, configs, error);
    if (status != BE_UNAVAILABLE)
        return status;
    const be_error reason = *error;
    return be_journal_note(bench->journal, status, be_race_subject(race).text, reason.message,
                           error);
}
