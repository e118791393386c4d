#include "report/sections/comparison_plots.h"

#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"
#include "report/sections/comparison_names.h"
#include "report/sections/comparison_roster.h"

enum { MOST_CURVES = BE_MAX_SERIES / BE_MAX_SIDES, MOST_CHANGES = 40 };

/* Long names may end alike, so those that are cut get their number. */
static void plot_changes(const be_contrast *contrast, size_t number, be_section *section) {
    be_rows chart = {.x = {.label = contrast->count && contrast->changes->before->sense == BE_HIGHER
                                        ? "before over after; left is better"
                                        : "after over before; left is better",
                           .unit = BE_UNIT_TIMES},
                     .level = 1};
    for (int moved = 1; moved >= 0; moved--) {
        for (const be_change *c = contrast->changes; c < contrast->changes + contrast->count; c++) {
            const bool shown = c->judged && c->moved == moved && be_has_ratio(c) &&
                               c->ratio.low > 0 && isfinite(c->ratio.high);
            if (shown && chart.count < MOST_CHANGES)
                be_rows_add(
                    &chart,
                    (be_chart_row){.label = be_change_name(c),
                                   .note = be_textf("%s×%s", be_format_number(c->ratio.median).text,
                                                    moved ? ": moved" : ""),
                                   .colour = !moved             ? BE_GREY
                                             : c->ratio.low > 1 ? BE_WINE
                                                                : BE_INDIGO,
                                   .value = c->ratio});
        }
    }
    be_rows_draw(&chart, section, be_textf("changes-%zu", number).text,
                 be_textf("From %s to %s%s", be_short_name(contrast->before).text,
                          be_short_name(contrast->after).text,
                          chart.count == MOST_CHANGES ? ": the first 40 rows" : "")
                     .text);
}

/* Of each executor, the side's curve that ends lowest among those that reach furthest. */
static const be_figure *best_curve(const be_digest *side, const char *experiment,
                                   const be_executor *executor) {
    const be_figure *best = NULL;
    for (const be_figure *f = side->figures; f < side->figures + side->count; f++)
        if (f->size && f->executor == executor && strcmp(f->experiment, experiment) == 0 &&
            (!best || f->size > best->size ||
             (f->size == best->size && f->value.median < best->value.median)))
            best = f;
    return best;
}

static void plot_curves(const be_digest *const *sides, size_t count, const char *experiment,
                        be_section *section) {
    const be_executor *const shown[] = {&be_executor_serial, &be_executor_pool, &be_executor_gpu,
                                        &be_executor_auto};
    be_lines chart = {.x = {.label = "size"},
                      .y = {.label = "time for one call; lower is faster", .unit = BE_UNIT_NS}};
    for (size_t i = 0, drawn = 0; i < BE_COUNT(shown) && drawn < MOST_CURVES; i++) {
        const size_t before = chart.series_count;
        for (size_t s = 0; s < count; s++) {
            const be_figure *best = best_curve(sides[s], experiment, shown[i]);
            for (const be_figure *f = sides[s]->figures; best && f <= best; f++)
                if (be_same_curve(f, best) && f->size)
                    be_lines_add(&chart,
                                 be_textf("%s, %s", f->label, be_short_name(sides[s]).text).text,
                                 f->executor->colour, (double)f->size, f->value);
        }
        drawn += chart.series_count > before;
    }
    be_lines_draw(&chart, section, be_textf("time-%s", experiment).text,
                  be_textf("%s: time", experiment).text);
}

static void plot_overheads(const be_digest *const *sides, size_t count, be_section *section) {
    be_rows chart = {.x = {.label = "time; left is faster", .unit = BE_UNIT_NS}};
    for (const be_figure *f = sides[0]->figures; f < sides[0]->figures + sides[0]->count; f++) {
        for (size_t s = 0; s < count && strcmp(f->experiment, "overheads") == 0; s++) {
            const be_figure *own = be_digest_find(sides[s], f);
            if (own)
                be_rows_add(
                    &chart,
                    (be_chart_row){.label = be_textf("%s", s ? "" : f->label),
                                   .note = be_textf("%s, %s", be_format_ns(own->value.median).text,
                                                    be_short_name(sides[s]).text),
                                   .colour = f->executor->colour,
                                   .value = own->value});
        }
    }
    be_rows_draw(&chart, section, "overheads", "Overheads, run by run");
}

void be_plot_comparison(const be_comparison *all, be_section *section) {
    const be_digest *sides[BE_MAX_SIDES];
    size_t count = 0;
    if (all->by_groups)
        be_plot_roster(all, section);
    if (!be_sides_shown(all))
        return;
    for (; count < BE_MIN(all->side_count, BE_MAX_SIDES); count++) {
        sides[count] = all->sides[count];
        if (count)
            plot_changes(&all->contrasts[count - 1], count, section);
    }
    /* Among many runs, outliers take the places that the groups leave free. */
    for (size_t g = 0; all->by_groups && g < all->group_count; g++) {
        for (size_t i = 0; i < all->groups[g].outlier_count && count < BE_MAX_SIDES; i++, count++) {
            sides[count] = all->groups[g].outliers[i].after;
            plot_changes(&all->groups[g].outliers[i], count, section);
        }
    }
    if (count == 0)
        return;
    plot_overheads(sides, count, section);
    for (size_t i = 0; i < sides[0]->count; i++) {
        const char *experiment = sides[0]->figures[i].experiment;
        if (i == 0 || strcmp(experiment, sides[0]->figures[i - 1].experiment) != 0)
            plot_curves(sides, count, experiment, section);
    }
}
