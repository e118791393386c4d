#include "report/sections/audit.h"

#include "records/audit.h"
#include "records/place.h"
#include "report/sections/audit_plots.h"
#include "report/sections/audit_tried.h"
#include "report/sections/program_figures.h"

enum { MOST_SENTENCES = 4, MOST_ROWS = 10, MOST_IDLE = 2 };

/* Of the run, or of its CPU time: what is worth saying although no cost explains it. */
static const double unexplained_share = 0.1, system_share = 0.25;

/* Starting any process takes about this long, before the probe is in it. */
static const double loading_ns = 5e6;

static be_text share_text(double ns, const json_t *audit) {
    return be_textf("%.0f%%", 100 * ns / fmax(1, be_json_number_at(audit, "wall_ns")));
}

static be_text times_text(double calls) {
    return calls == 1 ? (be_text){"once"} : be_textf("%s times", be_format_count(calls).text);
}

static be_text copies_text(const json_t *cost) {
    const double bytes = be_json_number_at(cost, "bytes"), calls = be_json_number_at(cost, "calls");
    return be_textf(
        "copies %s %s%s", be_format_bytes(bytes / fmax(1, calls)).text, times_text(calls).text,
        2 * be_json_number_at(cost, "pageable_bytes") > bytes ? ", with pageable memory" : "");
}

static be_path what_happens(const json_t *cost, const json_t *audit) {
    const double calls = be_json_number_at(cost, "calls"), ns = be_json_number_at(cost, "ns");
    const be_text at = be_place_in_function(cost), count = be_format_count(calls),
                  times = times_text(calls), all = be_format_ns(ns),
                  each = be_format_ns(ns / fmax(1, calls)),
                  work = be_format_ns(be_json_number_at(cost, "work_ns")),
                  kernels = be_format_ns(be_json_number_at(audit, "kernel_ns"));
    switch (be_kind_of_cost(cost)) {
    case BE_THREAD_CREATE:
        return be_pathf("%s creates %s threads that work %s each and cost %s each", at.text,
                        count.text, work.text, each.text);
    case BE_LOCK:
        return be_pathf("%s finds its lock taken %s, and loses %s", at.text, times.text, all.text);
    case BE_WAIT:
        return be_pathf("%s waits %s for other threads, and waking up costs %s each time", at.text,
                        times.text, each.text);
    case BE_OPENMP:
        return be_pathf("%s enters a parallel region %s for %s of work, and loses %s each time",
                        at.text, times.text, work.text, each.text);
    case BE_PAGE_FAULTS:
        return be_json_number_at(cost, "bytes") > 0
                   ? be_pathf(
                         "%s asks %s for %s that it had given back, and the page faults cost %s",
                         at.text, times.text,
                         be_format_bytes(be_json_number_at(cost, "bytes") / fmax(1, calls)).text,
                         all.text)
                   : be_pathf("%s page faults are for memory that it had given back, in small "
                              "blocks or unseen, and cost %s",
                              count.text, all.text);
    case BE_CUDA_START:
        return be_pathf("CUDA's start and end take %s, for %s of kernels", all.text, kernels.text);
    case BE_CUDA_ALLOC:
        return be_pathf("%s allocates with CUDA %s, at %s each with the freeing", at.text,
                        times.text, each.text);
    case BE_CUDA_LAUNCH:
        return be_pathf("%s launches %s, and the GPU waits %s for each", at.text, times.text,
                        each.text);
    case BE_CUDA_SYNC:
        return be_pathf("%s synchronises %s, and leaves the GPU idle for %s each time", at.text,
                        times.text, each.text);
    default:
        return be_pathf("%s %s, in %s", at.text, copies_text(cost).text, all.text);
    }
}

static bool is_notable(const json_t *cost, const json_t *audit, const char *key) {
    return be_json_number_at(cost, key) >= BE_NOTABLE_SHARE * be_json_number_at(audit, "wall_ns");
}

static void say_cost(be_section *section, const json_t *cost, const json_t *audit) {
    const char *remedy = be_json_string_at(cost, "remedy");
    const be_path what = what_happens(cost, audit);
    if (!json_is_number(json_object_get(cost, "saving_ns")))
        be_headline(section, "%s. %s; the saving cannot be estimated", what.text, remedy);
    else if (is_notable(cost, audit, "saving_ns"))
        be_headline(section, "%s. %s, to save an estimated %s of %s", what.text, remedy,
                    be_format_ns(be_json_number_at(cost, "saving_ns")).text,
                    be_format_ns(be_json_number_at(audit, "wall_ns")).text);
}

static void say_costs(be_section *section, const json_t *audit, const be_measurement *plain) {
    json_t *rows =
        be_table(section, be_textf("A run takes %s. Its costs", be_figure_text(plain).text).text,
                 "cost\twhere\tcalls\ttime\tof the run\testimated saving");
    const json_t *cost;
    bool clause = false;
    BE_JSON_EACH(cost, json_object_get(audit, "costs")) {
        if (!is_notable(cost, audit, "ns") || json_array_size(rows) > MOST_ROWS)
            continue;
        const double ns = be_json_number_at(cost, "ns");
        be_row(rows, "%s\t%s\t%s\t%s\t%s\t%s", be_json_string_at(cost, "kind"),
               be_place_in_function(cost).text,
               be_format_count(be_json_number_at(cost, "calls")).text, be_format_ns(ns).text,
               share_text(ns, audit).text,
               !json_is_number(json_object_get(cost, "saving_ns")) ? "unknown"
               : is_notable(cost, audit, "saving_ns") ? be_format_ns(be_weight_ns(cost)).text
                                                      : "little");
        if (json_array_size(section->headlines) < MOST_SENTENCES) {
            say_cost(section, cost, audit);
            clause |= strstr(be_json_string_at(cost, "remedy"), "if(") != NULL;
        }
    }
    if (clause)
        be_headline(section,
                    "first check each region for per-thread data that is sized or summed by "
                    "omp_get_max_threads(): a smaller team can then give wrong answers");
    section->table_is_answer = true;
}

static void say_threads(be_section *section, const json_t *audit) {
    const json_t *idle;
    if (be_is_oversubscribed(audit))
        be_headline(section,
                    "on average %s threads are ready to run, on only %.0f CPU%s. The extra ones "
                    "just take turns",
                    be_format_number(be_json_number_at(audit, "running_threads")).text,
                    be_json_number_at(audit, "cpus"),
                    be_json_number_at(audit, "cpus") == 1 ? "" : "s");
    BE_JSON_EACH(idle, json_object_get(audit, "idle_threads")) {
        const double threads = be_json_number_at(idle, "threads");
        if (threads > 1 && json_array_size(section->remarks) < MOST_IDLE)
            be_remark(section, "the %s threads that %s creates are idle for %.0f%% of their lives",
                      be_format_count(threads).text, be_place_in_function(idle).text,
                      100 - 100 * be_json_number_at(idle, "busy_share"));
    }
}

/* Returns whether there is any such time. */
static bool say_unexplained(be_section *section, const json_t *audit, double costs_ns) {
    const double wall_ns = be_json_number_at(audit, "wall_ns"),
                 ns = be_json_number_at(audit, "unexplained_ns"),
                 system = be_json_number_at(audit, "system_share");
    /* CUDA's driver may wait for kernels in system calls. */
    const double explained = (costs_ns + be_json_number_at(audit, "kernel_ns")) / wall_ns;
    const bool asleep = ns > unexplained_share * wall_ns + loading_ns,
               in_system = wall_ns > 10 * loading_ns && system - explained > system_share;
    if (asleep)
        be_headline(
            section,
            "%s of the run, %s, is unexplained. That may be input and output, sleep, a static "
            "program, one that clears LD_PRELOAD, or a runtime that calls futex itself",
            share_text(ns, audit).text, be_format_ns(ns).text);
    if (in_system)
        be_headline(section,
                    "%.0f%% of its CPU time is spent in the operating system, and much of that is "
                    "unexplained. "
                    "'strace -c -f' counts the system calls",
                    100 * system);
    return asleep || in_system;
}

/* A cost that is small at each of many lines is still no little overhead. */
static void say_verdict(be_section *section, const json_t *audit, const be_measurement *plain) {
    const json_t *cost, *limits = json_object_get(audit, "limits"), *limit;
    const double wall_ns = be_json_number_at(audit, "wall_ns");
    double weight_ns = 0, costs_ns = 0;
    BE_JSON_EACH(cost, json_object_get(audit, "costs")) {
        weight_ns += be_weight_ns(cost), costs_ns += be_json_number_at(cost, "ns");
    }
    const bool little = weight_ns < BE_LITTLE_SHARE * wall_ns;
    if (!little)
        say_costs(section, audit, plain);
    if (!little && json_array_size(section->headlines) == 0)
        be_headline(section, "many small costs add up to %s of the run; --json lists them",
                    share_text(weight_ns, audit).text);
    const bool blind = say_unexplained(section, audit, costs_ns) || json_array_size(limits);
    if (little && be_json_number_at(audit, "unexplained_ns") < (1 - unexplained_share) * wall_ns)
        json_array_insert_new(section->headlines, 0,
                              json_sprintf("%sthe program has little overhead. A run takes %s, and "
                                           "threads, page faults and CUDA add an estimated %s",
                                           blind ? "as far as it can be seen, " : "",
                                           be_figure_text(plain).text,
                                           weight_ns < BE_NOTABLE_SHARE * wall_ns
                                               ? "1% or less"
                                               : share_text(weight_ns, audit).text));
    BE_JSON_EACH(limit, limits) {
        json_array_append(section->headlines, (json_t *)limit);
    }
}

void be_present_audit(be_section *section) {
    const be_study *study = section->study;
    const json_t *audit = json_object_get(study->facts, "audit");
    const be_measurement *plain = be_race_find(study, BE_PLAIN_RACE, 0);
    section->question = (be_text){"Where does this program lose its time?"};
    if (!json_is_object(audit) || !plain)
        return;
    section->recommends = section->has_all_times = section->has_users_names = true;
    json_object_update_new(section->findings, json_deep_copy(audit));
    say_verdict(section, audit, plain);
    say_threads(section, audit);
    be_present_tried(section);
    if (be_has_fact(study, "left_processes"))
        be_headline(section, BE_LEFT_PROCESSES);
    be_plot_audit(section, audit);
}
