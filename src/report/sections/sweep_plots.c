#include "report/sections/sweep_plots.h"

#include "report/plot/lines.h"
#include "report/sections/answers.h"
#include "report/sections/verdicts.h"
#include "stats/model.h"

enum { MAIN_CURVES = 5, LEAST_SPLIT_ITEMS = 1024 };

/* The challengers that a plot shows beside serial. */
typedef struct choice {
    size_t count, most;
    const be_judgement *at[BE_MAX_SERIES];
} choice;

static void take(choice *chosen, const be_judgement *judged) {
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->at[i] == judged)
            return;
    if (chosen->count < chosen->most)
        chosen->at[chosen->count++] = judged;
}

static bool are_kin(const be_config *a, const be_config *b) {
    return strcmp(a->executor, b->executor) == 0 && be_memory_of(a) == be_memory_of(b);
}

static bool is_fastest_of_its_kind(const be_judgements *all, const be_judgement *judged) {
    for (const be_judgement *other = all->at; other < all->at + all->count; other++)
        if (!other->pair.best_cpu && are_kin(be_judged_config(other), be_judged_config(judged)) &&
            other->crossing.largest.ratio.median < judged->crossing.largest.ratio.median)
            return false;
    return true;
}

/* Whether it stands for other counts of its executor, which have no curve of their own. */
static bool stands_for_kin(const be_judgements *all, const choice *chosen,
                           const be_judgement *judged) {
    const be_config *own = be_judged_config(judged);
    size_t raced = 0, shown = 0;
    for (const be_judgement *other = all->at; other < all->at + all->count; other++)
        raced += !other->pair.best_cpu && are_kin(be_judged_config(other), own);
    for (size_t i = 0; i < chosen->count; i++)
        shown += are_kin(be_judged_config(chosen->at[i]), own);
    return shown == 1 && raced > 1;
}

static bool is_wanted(const be_style *style, const be_config *config) {
    for (size_t i = 0; i < style->executor_count; i++)
        if (style->executors[i] == be_executor_of(config))
            return true;
    return style->executor_count == 0;
}

/* First the configs of the report's table of answers, then each other executor's best showing, and
 * last those that are fastest at the largest size. */
static choice choose(const be_judgements *all, const be_style *style, size_t curves) {
    choice chosen = {.most = curves - 1};
    for (int rank = 0; rank < 3; rank++) {
        for (const be_judgement *judged = all->at; judged < all->at + all->count; judged++) {
            const be_config *config = be_judged_config(judged);
            if (!judged->pair.best_cpu && is_wanted(style, config) &&
                (rank == 2 ? is_fastest_of_its_kind(all, judged)
                           : be_judged_leads(all, judged) &&
                                 (rank || be_family_of(config) < BE_FAMILIES)))
                take(&chosen, judged);
        }
    }
    return chosen;
}

typedef struct charts {
    be_lines time, speedup, share, split;
} charts;

static void add_shares(charts *plots, const be_study *study, int number, const char *name) {
    be_model model;
    const bool fitted = be_model_of_config(study, number, &model);
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number != number || !be_on_curve(m))
            continue;
        const char *colour = be_colour_of(&m->config);
        const bool disturbed = be_is_disturbed(&m->samples);
        /* With no data, or too little for a part each, there is nothing to split. */
        if (m->shared && m->input_bytes && m->size / LEAST_SPLIT_ITEMS >= m->config.threads)
            be_lines_add_measured(&plots->split, name, colour, (double)m->size,
                                  be_exactly(100 * m->gpu_share), disturbed);
        if (fitted)
            be_lines_add_measured(&plots->share, name, colour, (double)m->size,
                                  be_exactly(100 * fmin(1, model.overhead_ns / m->time.median)),
                                  disturbed);
    }
}

/* Whether another count of its executor is faster in its race, and was left out of the race
 * `absent`, if that is not 0. */
static bool is_beaten(const be_study *study, const be_measurement *m, int absent) {
    BE_EACH_MEASUREMENT(other, study) {
        if (other->race == m->race && are_kin(&other->config, &m->config) &&
            other->time.median < m->time.median &&
            !(absent && be_race_find(study, absent, other->number)))
            return true;
    }
    return false;
}

/* Whether m is that config, or with `kin` the fastest of its kind at its size. A size may have been
 * measured for one count's sake, and lack a count that beats that one at the size before. */
static bool is_drawn(const be_study *study, const be_measurement *m, const be_measurement *like,
                     bool kin) {
    if (!be_on_curve(m) || (kin ? !are_kin(&m->config, &like->config) : m->number != like->number))
        return false;
    const be_measurement *before = NULL;
    for (const be_measurement *other = study->measurements; kin && other < m; other++)
        before = other->number == m->number && be_on_curve(other) ? other : before;
    return !kin || !(is_beaten(study, m, 0) || (before && is_beaten(study, before, m->race)));
}

static void add_times(charts *plots, const be_study *study, const be_measurement *like, bool kin,
                      const char *name) {
    const char *colour = be_colour_of(&like->config);
    const be_measurement *serial = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        serial = m->number == 0 ? m : serial;
        if (!is_drawn(study, m, like, kin))
            continue;
        be_lines_add_measured(&plots->time, name, colour, (double)m->size,
                              be_samples_cycle(&m->samples), be_is_disturbed(&m->samples));
        if (!serial || m == serial || serial->race != m->race)
            continue;
        const be_duel duel = be_duel_of(serial, m);
        be_lines_add_measured(&plots->speedup, name, colour, (double)m->size,
                              be_inverse(duel.ratio), duel.disturbed);
    }
}

static void add_challenger(charts *plots, const be_study *study, const be_judgement *judged,
                           bool kin) {
    const be_measurement *challenger = judged->crossing.largest.challenger;
    const be_text name =
        be_textf("%s%s", challenger->label,
                 be_config_is(&challenger->config, &be_executor_serial) ? " again" : "");
    const bool staged = be_config_has(&challenger->config, BE_TAKES_STREAMS) &&
                        !be_config_locks(&challenger->config);
    add_times(plots, study, challenger, kin,
              kin ? be_textf("%s%s%s, best count", challenger->config.executor, staged ? ", " : "",
                             staged ? challenger->config.memory : "")
                        .text
                  : name.text);
    add_shares(plots, study, judged->pair.challenger, name.text);
    const be_crossing *crossing = &judged->crossing;
    if (crossing->verdict != BE_CROSSES || !crossing->low)
        return;
    be_mark mark = {.label = be_textf("%s: %s", name.text, be_break_even_text(crossing, true).text),
                    .colour = be_colour_of(&challenger->config),
                    .x = {(double)crossing->size, (double)crossing->low, (double)crossing->high},
                    .y = 1};
    be_lines_mark(&plots->speedup, mark);
    mark.y = be_serial_ns_at(study, crossing->size, true);
    be_lines_mark(&plots->time, mark);
}

static void fill(charts *plots, const be_study *study, const be_judgements *all,
                 const choice *chosen) {
    const be_axis sizes = {.label = study->items};
    const bool cycles =
        study->count && study->measurements[study->count - 1].samples.cycle_ns[0] > 0;
    *plots = (charts){.time = {.x = sizes,
                               .y = {.label = cycles ? "time to write, call and read"
                                                     : "time for one call, without one-off costs",
                                     .unit = BE_UNIT_NS}},
                      .speedup = {.x = sizes,
                                  .y = {.label = cycles ? "speed-up of writing, calling and reading"
                                                        : "speed-up over serial",
                                        .unit = BE_UNIT_TIMES},
                                  .level = 1},
                      .share = {.x = sizes,
                                .y = {.label = "fitted overhead over measured time",
                                      .unit = BE_UNIT_PERCENT,
                                      .scale = BE_SCALE_LINEAR}}};
    plots->split = plots->share;
    plots->split.y.label = "share of the work that the GPU took";
    be_axis_cover(&plots->split.y, 100);
    const be_measurement serial = {.config = BE_CONFIG(&be_executor_serial, 0)};
    add_times(plots, study, &serial, false, be_executors[0]->name);
    add_shares(plots, study, 0, be_executors[0]->name);
    for (size_t i = 0; i < chosen->count; i++)
        add_challenger(plots, study, chosen->at[i], stands_for_kin(all, chosen, chosen->at[i]));
}

void be_plot_sweep(const be_judgements *judgements, be_section *section, bool time_only) {
    const be_study *study = section->study;
    const be_style *style = &section->canvas->style;
    const choice all = choose(judgements, style, BE_MAX_SERIES),
                 few =
                     choose(judgements, style,
                            style->executor_count ? BE_MIN(style->executor_count + 1, BE_MAX_SERIES)
                                                  : MAIN_CURVES);
    charts plots;
    fill(&plots, study, judgements, &few);
    const char *marks = plots.time.mark_count ? ", and where each starts to beat serial" : "";
    const be_text name = be_textf("%s%s", study->name, section->has_fresh ? "/warm" : "");
    be_lines_draw(&plots.time, section, "time", be_textf("%s: time%s", name.text, marks).text);
    if (time_only)
        return;
    be_lines_draw(&plots.speedup, section, "speedup",
                  be_textf("%s: speed-up%s", name.text, marks).text);
    if (section->is_fresh)
        return;
    be_lines_draw(
        &plots.share, section, "overhead",
        be_textf("%s: the fixed overhead's share, which leaves out copying the data", study->name)
            .text);
    fill(&plots, study, judgements, &all);
    if (all.count > few.count)
        be_lines_draw(&plots.time, section, "every",
                      be_textf("%s: time, for every executor", study->name).text);
    be_lines_draw(&plots.split, section, "split",
                  be_textf("%s: how the CPU and the GPU split the work", study->name).text);
}
