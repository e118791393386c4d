#include "experiments/lessons/records.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "stats/model.h"
#include "stats/pairs.h"

static const char *const colours[] = {BE_ROSE, BE_INDIGO, BE_TEAL};

/* A series' measurements at its smallest size and its largest. */
typedef struct ends {
    const be_measurement *first, *last;
} ends;

static double ns_of(const be_measurement *m) {
    return m->time.median;
}

/* Plots each time over `per`. False unless every series is there. */
static bool plot(be_section *section, const char *const *names, size_t count, ends *found,
                 const char *x_label, const char *y_label, double per, const char *title) {
    be_lines chart = {.x = {.label = x_label, .scale = BE_SCALE_DOUBLING},
                      .y = {.label = y_label,
                            .unit = BE_UNIT_NS,
                            .scale = count > 2 ? BE_SCALE_LOG : BE_SCALE_LINEAR}};
    for (size_t i = 0; i < count; i++) {
        found[i] = (ends){0};
        BE_EACH_MEASUREMENT(m, section->study) {
            if (!m->size || strcmp(m->label, names[i]) != 0)
                continue;
            found[i].first = !found[i].first || m->size < found[i].first->size ? m : found[i].first;
            found[i].last = !found[i].last || m->size > found[i].last->size ? m : found[i].last;
            be_lines_add_measured(
                &chart, names[i], colours[i], (double)m->size,
                (be_interval){ns_of(m) / per, m->time.low / per, m->time.high / per},
                be_is_disturbed(&m->samples));
        }
        if (!found[i].first)
            return false;
    }
    be_lines_draw(&chart, section, "", title);
    return true;
}

/* "4.1× as long", by the one rule for which is faster. */
static be_text against(const be_measurement *own, const be_measurement *other) {
    const be_interval ratio = be_duel_of(other, own).ratio;
    return be_outcome_of(ratio) == BE_TIED ? be_textf("about as long")
           : ratio.median < 1
               ? be_textf("1/%s of the time", be_format_number(1 / ratio.median).text)
               : be_textf("%s× as long", be_format_number(ratio.median).text);
}

void be_present_false_sharing(be_section *section) {
    ends series[BE_COUNT(sharing_names)];
    if (!plot(section, sharing_names, BE_COUNT(series), series, "bytes between the counters",
              "time for one addition", ADDITIONS, "Each thread adds to a counter of its own"))
        return;
    be_headline(section,
                "an addition takes %s with the counters side by side, %s as with them %llu bytes "
                "apart (%s)",
                be_format_ns(ns_of(series->first) / ADDITIONS).text,
                against(series->first, series->last).text, (unsigned long long)series->last->size,
                be_format_ns(ns_of(series->last) / ADDITIONS).text);
    be_headline(
        section,
        "caches hold whole lines, mostly of 64 bytes, and only one core may write a line at "
        "a time. Neighbours thus take it from each other, which adds %s an addition here",
        be_format_ns(fmax(0, ns_of(series->first) - ns_of(series->last)) / ADDITIONS).text);
    be_remark(section, "two threads of one core share its cache, and show no such cost");
}

void be_present_contention(be_section *section) {
    ends series[BE_COUNT(contention_names)];
    if (!plot(section, contention_names, BE_COUNT(series), series, "threads",
              "time for the whole sum", 1, "Threads share out 20,000 additions to one total"))
        return;
    be_headline(
        section,
        "against one thread, %llu take %s with a mutex, %s with an atomic, and %s with a sum "
        "each",
        (unsigned long long)series->last->size, against(series[0].last, series[0].first).text,
        against(series[1].last, series[1].first).text,
        against(series[2].last, series[2].first).text);
    be_headline(
        section,
        "a shared total lets one thread add at a time, and its cache line moves at each turn: "
        "an addition then takes %s under the mutex and %s as an atomic, against %s into a "
        "thread's own sum",
        be_format_ns(ns_of(series[0].last) / ADDITIONS).text,
        be_format_ns(ns_of(series[1].last) / ADDITIONS).text,
        be_format_ns(ns_of(series[2].last) / ADDITIONS).text);
}

void be_present_imbalance(be_section *section) {
    ends series[BE_COUNT(imbalance_names)];
    const double threads = be_json_number_at(section->study->facts, "threads");
    if (!plot(section, imbalance_names, BE_COUNT(series), series,
              "items that a thread takes at once; the last point is equal shares",
              "time for the whole job", 1,
              "The same work, spread evenly or rising from item to item") ||
        threads < 1)
        return;
    be_headline(
        section,
        "against chunks of %llu (%s), equal shares take %s if the cost rises, and %s if it is even",
        (unsigned long long)series->first->size, be_format_ns(ns_of(series->first)).text,
        against(series[0].last, series[0].first).text,
        against(series[1].last, series[1].first).text);
    be_headline(
        section,
        "a call lasts until its slowest thread is done. The last of %.0f shares holds %.0f%% of "
        "the work, which predicts %s× on equally fast CPUs; with small chunks, whoever is free "
        "takes the next",
        threads, 100 * (2 - 1 / threads) / threads, be_format_number(2 - 1 / threads).text);
}

void be_present_oversubscription(be_section *section) {
    ends series[BE_COUNT(crowding_names)];
    if (!plot(section, crowding_names, BE_COUNT(series), series,
              "threads; the first point has one for each CPU", "time for the whole job", 1,
              "The same work in three phases, on more threads than CPUs"))
        return;
    be_headline(section,
                "against a thread for each CPU, %llu threads take %s with no barrier, %s with a "
                "sleeping one, and %s "
                "with a spinning one",
                (unsigned long long)series->last->size,
                against(series[2].last, series[2].first).text,
                against(series[1].last, series[1].first).text,
                against(series[0].last, series[0].first).text);
    be_headline(section,
                "more threads add no CPUs. One that spins keeps its CPU from those that it waits "
                "for, until the scheduler ends its time slice: that adds %s to each barrier here",
                be_format_ns(fmax(0, ns_of(series[0].last) - ns_of(series[2].last)) / PHASES).text);
}

/* Weak scaling does more work with each thread, and gets the credit for it. */
static void add_speedups(be_lines *chart, const be_study *study, size_t weak) {
    const be_measurement *one = be_study_find(study, "", scaling_names[weak]);
    BE_EACH_MEASUREMENT(m, study) {
        if (!one || !m->size || strcmp(m->label, one->label) != 0)
            continue;
        const double serial = SERIAL_PERCENT / 100.0,
                     work = weak ? serial + (1 - serial) * (double)m->size : 1;
        const be_interval gain = be_inverse(be_duel_of(one, m).ratio);
        be_lines_add_measured(chart, m->label, colours[weak], (double)m->size,
                              (be_interval){work * gain.median, work * gain.low, work * gain.high},
                              be_is_disturbed(&m->samples));
    }
}

void be_present_scaling(be_section *section) {
    be_lines chart = {.x = {.label = "threads", .scale = BE_SCALE_DOUBLING},
                      .y = {.label = "work done in a given time, against one thread",
                            .unit = BE_UNIT_TIMES,
                            .scale = BE_SCALE_DOUBLING}};
    add_speedups(&chart, section->study, 0);
    add_speedups(&chart, section->study, 1);
    const be_series *strong = chart.series, *weak = strong + 1;
    if (chart.series_count < 2 || strong->count < 2)
        return;
    double shares[BE_MAX_POINTS], times[BE_MAX_POINTS];
    for (size_t i = 0; i < strong->count; i++) {
        shares[i] = 1 / strong->x[i], times[i] = 1 / strong->y[i].median;
        be_lines_add(&chart, "ideal", BE_GREY, strong->x[i], be_exactly(strong->x[i]));
    }
    /* Amdahl's law is the cost model in 1 / threads. */
    const be_model fit = be_model_fit(shares, times, strong->count);
    const double serial = fit.overhead_ns / (fit.overhead_ns + fit.item_ns);
    be_lines_draw(&chart, section, "", "A job of which a tenth is serial");
    be_headline(
        section,
        "%.0f threads do the same job %s× as fast, and a job that grows with them %s× as fast",
        strong->x[strong->count - 1], be_format_number(strong->y[strong->count - 1].median).text,
        be_format_number(weak->y[weak->count - 1].median).text);
    be_headline(
        section,
        "threads do not shorten the serial part. By Amdahl's law the times fit %.0f%% of serial "
        "work, where %d%% was built in, and that tenth allows no speed-up beyond 10×. A job "
        "that grows makes it count for ever less, which is Gustafson's law",
        100 * serial, SERIAL_PERCENT);
    be_remark(section,
              "the fit also takes for serial work whatever else slows the threads, such as a "
              "slower CPU%s",
              strong->count > 2 ? "" : ", and two counts cannot test it");
    json_object_set_new(section->findings, "serial_fraction", be_json_number(serial));
}
