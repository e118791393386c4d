#include "experiments/feeders/records.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "report/sections/callers.h"
#include "report/sections/verdicts.h"
#include "runtime/gpu/gpu.h"
#include "stats/pairs.h"

static const char *const colours[] = {BE_GREY, BE_INDIGO, BE_TEAL, BE_ROSE};

typedef enum figure { RATE, LATENCY, CPU_TIME } figure;

static be_interval figure_of(const be_measurement *m, figure which) {
    if (which == LATENCY)
        return be_at_least((be_interval){m->call_median_ns, m->call_median_ns, m->call_p99_ns}, 1);
    if (which == CPU_TIME)
        return be_exactly(fmax(1, be_cpu_ns(m)));
    return (be_interval){be_calls_per_s(m), be_rate_of(m, m->time.high),
                         be_rate_of(m, m->time.low)};
}

static be_lines chart_of(figure which) {
    return (be_lines){.x = {.label = "host threads", .scale = BE_SCALE_DOUBLING},
                      .y = {.label = (const char *[]){"jobs a second",
                                                      "time until a job's answer, or its batch's",
                                                      "CPU time for one job"}[which],
                            .unit = which == RATE ? BE_UNIT_COUNT : BE_UNIT_NS}};
}

static bool is_in(const be_measurement *m, const char *group, const char *label) {
    return m->callers && strcmp(m->group, group) == 0 && (!label || strcmp(m->label, label) == 0);
}

/* A series for each label, in the order of the records. */
static void plot(be_section *section, const char *group, figure which, const char *topic,
                 const char *title) {
    be_lines chart = chart_of(which);
    const char *label = "";
    const bool queues = strncmp(group, "queues", strlen("queues")) == 0;
    size_t series = 0;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (!is_in(m, group, NULL))
            continue;
        if (!queues && m->callers > m->queues && m->queues && !chart.mark_count &&
            strcmp(m->label, way_names[LEGACY_STREAM]) != 0)
            be_lines_mark(&chart, (be_mark){.label = be_textf(
                                                "from here on, streams share %u queues", m->queues),
                                            .colour = BE_GREY,
                                            .x = be_exactly(m->callers),
                                            .y = NAN});
        series += strcmp(m->label, label) != 0, label = m->label;
        be_lines_add_measured(
            &chart, queues ? be_textf("queues: %.8s", label).text : label,
            colours[(series - (group != waits_group && !queues)) % BE_COUNT(colours)], m->callers,
            figure_of(m, which), be_is_disturbed(&m->samples));
    }
    be_lines_draw(&chart, section,
                  be_textf("%s-%s", topic, (const char *[]){"rate", "latency", "cpu"}[which]).text,
                  title);
}

/* The first that comes within 5% of the highest rate, which has the fewest threads. With `threads`,
 * only so many. */
static const be_measurement *best_of(const be_study *study, const char *group, const char *label,
                                     unsigned threads) {
    double most = 0;
    for (int choosing = 0; choosing < 2; choosing++) {
        BE_EACH_MEASUREMENT(m, study) {
            if (!is_in(m, group, label) || (threads && m->callers != threads) ||
                be_is_disturbed(&m->samples))
                continue;
            if (choosing && be_outcome_of_medians(most, be_calls_per_s(m)) != BE_SLOWER)
                return m;
            most = fmax(most, be_calls_per_s(m));
        }
    }
    return NULL;
}

/* Two cells. */
static be_text job_and_way(const be_measurement *m) {
    for (const queue_case *c = queue_cases; c < queue_cases + BE_COUNT(queue_cases); c++)
        if (strcmp(m->group, c->group) == 0)
            return be_textf("%s\t%s, in a new process", job_names[c->job], way_names[c->way]);
    return strcmp(m->group, waits_group) == 0
               ? be_textf("%s\t%s, --wait %s", job_names[SHORT_KERNEL], way_names[OWN_STREAM],
                          m->label)
               : be_textf("%s\t%s", m->group, m->label);
}

static void tabulate(be_section *section) {
    json_t *rows = NULL;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (m->config.executor || !m->callers || is_in(m, batching_group, NULL))
            continue;
        rows = rows ? rows
                    : be_table(
                          section, "Feeding the GPU",
                          "job\thow\tthreads\tjobs a second\tlatency\tp99\tCPU time a job\tqueues");
        be_row(rows, "%s\t%u\t%s\t%s\t%s\t%s\t%u%s", job_and_way(m).text, m->callers,
               be_format_count(be_calls_per_s(m)).text, be_format_ns(m->call_median_ns).text,
               be_format_ns(m->call_p99_ns).text,
               be_cpu_ns(m) > 0 ? be_format_ns(be_cpu_ns(m)).text : "–", m->queues,
               m->callers > m->queues && strcmp(m->label, way_names[LEGACY_STREAM]) != 0
                   ? ", shared"
                   : "");
    }
}

static void present_job(be_section *section, int job) {
    const char *topic = (const char *[JOBS]){"empty", "short", "real"}[job];
    const be_measurement *best = best_of(section->study, job_names[job], NULL, 0),
                         *each = best_of(section->study, job_names[job], way_names[OWN_STREAM], 0),
                         *legacy =
                             best_of(section->study, job_names[job], way_names[LEGACY_STREAM], 0);
    plot(section, job_names[job], RATE, topic, be_textf("Feeding the GPU %s", job_names[job]).text);
    plot(section, job_names[job], LATENCY, topic,
         be_textf("Waiting for %s: the median, and a band up to the p99", job_names[job]).text);
    if (best && each && legacy)
        (job == REAL_JOB ? be_headline : be_remark)(
            section,
            "%s: at best %s jobs/s through the default stream, %s with a stream each (threads: %u, "
            "%s a job), and %s with '%s' (threads: %u, %s until the answer)",
            job_names[job], be_format_count(be_calls_per_s(legacy)).text,
            be_format_count(be_calls_per_s(each)).text, each->callers,
            be_format_ns(each->call_median_ns).text, be_format_count(be_calls_per_s(best)).text,
            best->label, best->callers, be_format_ns(best->call_median_ns).text);
}

static void present_waits(be_section *section) {
    plot(section, waits_group, RATE, waits_group, "Three ways to wait for a kernel of 20 µs");
    plot(section, waits_group, CPU_TIME, waits_group, "What each way of waiting burns");
    for (const be_wait *wait = feeder_waits; wait < feeder_waits + BE_COUNT(feeder_waits); wait++) {
        const be_measurement *one = best_of(section->study, waits_group, be_wait_names[*wait], 1),
                             *best = best_of(section->study, waits_group, be_wait_names[*wait], 0);
        if (one && best)
            be_remark(section,
                      "with --wait %s, one thread's job takes %s and burns %s of CPU time; at best "
                      "there are %s jobs/s (threads: %u)",
                      one->label, be_format_ns(one->call_median_ns).text,
                      be_format_ns(be_cpu_ns(one)).text, be_format_count(be_calls_per_s(best)).text,
                      best->callers);
    }
}

static void present_queues(be_section *section, const queue_case *c) {
    plot(section, c->group, RATE, c->topic, be_textf(BE_QUEUES_VARIABLE ", for %s", c->title).text);
    const be_measurement *usual = best_of(section->study, c->group, queue_counts[0], 0),
                         *one = best_of(section->study, c->group, queue_counts[1], 0),
                         *most = best_of(section->study, c->group, queue_counts[2], 0);
    if (usual && one && most)
        be_remark(section,
                  "%s: at best %s jobs/s on %s hardware queue, %s on CUDA's usual %s, and %s on %s",
                  c->title, be_format_count(be_calls_per_s(one)).text, one->label,
                  be_format_count(be_calls_per_s(usual)).text, usual->label,
                  be_format_count(be_calls_per_s(most)).text, most->label);
}

static void present_batching(be_section *section) {
    be_lines chart = {.x = {.label = "items in a job"},
                      .y = {.label = "time for one job, copies included", .unit = BE_UNIT_NS}};
    be_path words = {""};
    for (int way = OWN_STREAM; way < WAYS; way++) {
        be_duels duels = {0};
        BE_EACH_MEASUREMENT(m, section->study) {
            BE_EACH_MEASUREMENT(serial, section->study) {
                if (serial->race != m->race || !is_in(m, batching_group, way_names[way]) ||
                    !is_in(serial, batching_group, way_names[ON_THE_CPU]))
                    continue;
                be_duels_add(&duels, be_duel_of(serial, m));
                if (m->stage == BE_STAGE_GRID && way == OWN_STREAM)
                    be_lines_add(&chart, serial->label, be_executors[0]->colour, (double)m->size,
                                 serial->time);
                if (m->stage == BE_STAGE_GRID)
                    be_lines_add(&chart, m->label, colours[way], (double)m->size, m->time);
            }
        }
        const be_crossing crossing = be_crossing_find(&duels);
        if (duels.count)
            words = be_pathf("%s%s%s with '%s'", words.text, *words.text ? "; " : "",
                             be_break_even_text(&crossing, true).text, way_names[way]);
    }
    be_lines_draw(&chart, section, batching_group,
                  "Batching and the break-even: a polynomial, from one thread");
    if (!*words.text)
        return;
    be_headline(section, "fed by one thread, the GPU beats serial code at these items a job: %s",
                words.text);
    be_remark(section,
              "batching saves a job only the host's calls, and not its two copies' latency. "
              "These jobs are plain copies and launches; the polynomial sweep's GPU pays sooner, "
              "since a plan takes shortcuts such as mapped memory");
}

static void present_cpu(be_section *section) {
    json_t *bests = json_array(), *best;
    be_bests_of_study(section->study, bests);
    json_t *choices = be_tabulate_bests(section, bests);
    for (figure which = RATE; which <= LATENCY; which++) {
        be_lines chart = chart_of(which);
        BE_JSON_EACH(best, bests) {
            const double size = be_json_number_at(best, "size");
            be_lines_add(
                &chart, be_textf("%s items", be_format_count(size).text).text,
                size < REAL_ITEMS ? BE_INDIGO : BE_ROSE, be_json_number_at(best, "callers"),
                be_exactly(be_json_number_at(best, which == RATE ? "calls_per_s" : "call_ns")));
        }
        be_lines_draw(&chart, section, which == RATE ? "cpu-rate" : "cpu-latency",
                      "A polynomial on the CPU, whose cores the host threads share out");
    }
    const json_t *last = json_array_get(choices, json_array_size(choices) - 1);
    if (last)
        be_headline(section,
                    "on the CPU, for a polynomial of %s items: for throughput %s; for latency %s",
                    be_format_count(be_json_number_at(last, "size")).text,
                    be_best_text(json_object_get(last, be_aims[0])).text,
                    be_best_text(json_object_get(last, be_aims[1])).text);
    json_object_set_new(section->findings, "by_callers", choices);
    json_decref(bests);
}

/* A plan waits for each call, so its counts are those of that way. */
static void recommend(be_section *section) {
    const be_study *study = section->study;
    const be_measurement *each = best_of(study, job_names[REAL_JOB], way_names[OWN_STREAM], 0),
                         *queues =
                             each ? best_of(study, queue_cases->group, NULL, each->callers) : NULL,
                         *wait = each ? best_of(study, waits_group, NULL, each->callers) : NULL;
    if (queues && strcmp(queues->label, queue_counts[0]) == 0)
        queues = NULL;
    const json_t *choices = json_object_get(section->findings, "by_callers"),
                 *choice = json_object_get(json_array_get(choices, json_array_size(choices) - 1),
                                           be_aims[0]);
    const be_text command =
        each ? be_textf("%s%.8s%sbreakeven run polynomial --size %d --executor gpu --callers %u "
                        "--wait %.8s",
                        queues ? BE_QUEUES_VARIABLE "=" : "", queues ? queues->label : "",
                        queues ? " " : "", REAL_ITEMS, each->callers,
                        wait ? wait->label : be_wait_names[BE_WAIT_SPIN])
             : be_textf("breakeven run polynomial --size %.0f --executor %.20s --threads %.0f "
                        "--callers %.0f",
                        be_json_number_at(choice, "size"), be_json_string_at(choice, "executor"),
                        be_json_number_at(choice, "threads"), be_json_number_at(choice, "callers"));
    if (!each && !choice)
        return;
    be_headline(section, "to feed jobs one at a time, use: %s", command.text);
    be_remark(section, "for your own work, run: breakeven tune WORKLOAD --callers 1,4,16");
    json_object_set_new(section->findings, "recommendation", be_json_text(command.text));
}

void be_present_feeders(be_section *section) {
    for (int job = JOBS; job-- > 0;)
        present_job(section, job);
    present_waits(section);
    for (const queue_case *c = queue_cases; c < queue_cases + BE_COUNT(queue_cases); c++)
        present_queues(section, c);
    be_remark(section,
              "'at best' is with the fewest threads that come within 5%% of the highest rate");
    present_batching(section);
    tabulate(section);
    present_cpu(section);
    recommend(section);
    section->has_all_times = true;
}
