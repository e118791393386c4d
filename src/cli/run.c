#include "cli/command.h"
#include "cli/profiles.h"
#include "cli/study.h"
#include "cli/subject.h"
#include "report/terminal/terminal.h"
#include "runtime/label.h"

static const double usual_budget_ns = 1e9;

typedef struct request {
    be_problem problem;
    be_config config;
    uint64_t size;
} request;

static be_config asked_config(const be_selection *selection) {
    return (be_config){.threads = (unsigned)selection->threads.values[0],
                       .streams = (unsigned)selection->streams.values[0],
                       .pin = selection->pin,
                       .memory = selection->memory,
                       .chunk = selection->chunk,
                       .wait = selection->wait,
                       .launch = selection->launch};
}

static request request_of(const cli_options *options, const be_problem *problem) {
    const be_selection *selection = &options->selection;
    return (request){.problem = *problem,
                     .config = be_config_for(selection->executor_count ? selection->executors[0]
                                                                       : be_executors[0],
                                             asked_config(selection)),
                     .size = options->size_given ? options->size
                             : problem->input    ? problem->input->size
                                                 : problem->workload.default_size};
}

static be_status measure_subject(const cli_options *options, const cli_subject *subject,
                                 be_bench *bench, be_error *error) {
    request asked = request_of(options, &subject->problem);
    if (asked.config.threads == 0)
        asked.config.threads = be_usual_width(
            be_executor_of(&asked.config),
            BE_MAX(1, bench->rig->machine.usable_cpus / be_callers_of(bench->pattern)));
    be_configs configs = {0};
    be_configs_add(&configs, asked.config);
    be_race race = {.problem = &asked.problem,
                    .size = asked.size,
                    .budget_ns = be_bench_left_ns(bench),
                    .phases = true,
                    .alone = true,
                    .delivery = cli_delivery(options)};
    bench->precision = 0.01;
    const be_status status = be_race_run(bench, &race, &configs, error);
    bench->replica.again &= !configs.out[0];
    return status;
}

static be_status measure(const cli_options *options, be_bench *bench, be_error *error) {
    return cli_measure_subject(options, bench, measure_subject, error);
}

/* An option that would be ignored is more likely a forgotten --executor. */
static be_status check_config(const be_selection *selection, const be_config *config,
                              be_error *error) {
    const char *list = selection->executor_count > 1  ? "executor"
                       : selection->threads.count > 1 ? "threads"
                       : selection->streams.count > 1 ? "streams"
                                                      : NULL;
    if (list)
        return BE_FAIL(error, BE_INVALID, "--%s: 'run' takes one value; 'sweep' takes lists", list);
    const be_config asked = asked_config(selection);
    const char *idle = NULL;
    if (asked.threads > config->threads)
        idle = "threads";
    else if (asked.streams > BE_MAX(1, config->streams))
        idle = "streams";
    else if (selection->memory && !be_config_has(config, BE_TAKES_STREAMS))
        idle = "memory";
    else if (asked.chunk != config->chunk)
        idle = "chunk";
    else if (be_wait_of(&asked) != be_wait_of(config))
        idle = "wait";
    else if (be_launching_of(&asked) != be_launching_of(config))
        idle = "launch";
    if (idle && !selection->executor_count)
        return BE_FAIL(error, BE_INVALID,
                       "--%s needs an --executor that uses it; the default is serial", idle);
    if (idle)
        cli_say("--%s has no effect on %s", idle, be_config_label(config, BE_LABEL_SHORT).text);
    return BE_OK;
}

static json_t *to_json(const be_measurement *m, const request *asked, const json_t *header) {
    json_t *json =
        json_pack("{so sO sO sI}", "workload", be_json_text(asked->problem.workload.name), "cache",
                  json_object_get(header, "cache"), "options", json_object_get(header, "options"),
                  "seed", (json_int_t)asked->problem.seed);
    json_object_update_new(json, be_measurement_to_json(m));
    json_object_set_new(json, "callers", json_integer(BE_MAX(1, m->callers)));
    const char *const of_races[] = {"group", "race",       "entrant",
                                    "stage", "challenger", "against_best_cpu"};
    for (size_t i = 0; i < BE_COUNT(of_races); i++)
        json_object_del(json, of_races[i]);
    json_object_update_new(
        json, json_pack("{sb ss so so}", "disturbed", be_is_disturbed(&m->samples), "isa",
                        be_isa_names[asked->problem.isa], "copy_in_gb_per_s",
                        be_json_number(be_copy_gb_per_s(m, BE_PHASE_COPY_IN)), "copy_out_gb_per_s",
                        be_json_number(be_copy_gb_per_s(m, BE_PHASE_COPY_OUT))));
    return json;
}

static void print_text(const be_measurement *m, const request *asked, const json_t *header) {
    const be_workload *workload = &asked->problem.workload;
    const be_samples *samples = &m->samples;
    const double calls_a_ns = BE_MAX(1, m->callers) / m->time.median;
    printf("%s, %s, %s%s\n", workload->name, be_format_items(m->size, workload->items).text,
           m->label,
           m->config.streams ? ""
           : m->placed       ? ", pinned"
                             : ", unpinned");
    json_t *rows = json_array();
    be_row(rows, "time\t%s, median and 95%% interval", be_format_time(m->time).text);
    if (m->callers) {
        be_row(rows, "callers\t%u at once make %s calls/s", m->callers,
               be_format_count(be_calls_per_s(m)).text);
        be_row(rows, "each call\t%s in the median, and 99%% within %s",
               be_format_ns(m->call_median_ns).text, be_format_ns(m->call_p99_ns).text);
    }
    if (be_shares_queues(m))
        be_row(rows, "queues\tits streams share %u; " BE_QUEUES_VARIABLE " sets that", m->queues);
    if (*be_format_speeds(samples).text)
        be_row(rows, "two speeds\t%s", be_format_speeds(samples).text);
    if (*m->runtime)
        be_row(rows, "runtime\t%s", be_runtime_text(m, header).text);
    if (m->input_bytes + m->output_bytes)
        be_row(rows, "rate\t%s %s/s, %s GB/s",
               be_format_count((double)m->size * calls_a_ns * 1e9).text, workload->items,
               be_format_number((double)(m->input_bytes + m->output_bytes) * calls_a_ns).text);
    if (samples->busy_cpus > 0)
        be_row(rows, "CPU time\t%s", be_format_ns(be_cpu_ns(m)).text);
    if (*m->picked)
        be_row(rows, "picked\t%s", m->picked);
    if (*m->shortcut)
        be_row(rows, "shortcut\t%s", m->shortcut);
    if (m->chunk_used > m->config.chunk)
        be_row(rows, "chunk\tenlarged to %s", be_format_count((double)m->chunk_used).text);
    if (m->shared)
        be_row(rows, "split\t%.0f%% on the GPU", 100 * m->gpu_share);
    if (!m->callers)
        be_row(rows, "phases\t%s", be_format_phases(&m->phases, m).text);
    if (be_phases_total(&m->one_off) > 0)
        be_row(rows, "paid once\t%s", be_format_phases(&m->one_off, NULL).text);
    be_row(rows, "samples\t%zu%s, from %u process%s, %zu flagged, stopped on %s", samples->count,
           m->callers ? ""
                      : be_textf(" of %llu call%s each", (unsigned long long)samples->batch,
                                 samples->batch == 1 ? "" : "s")
                            .text,
           be_process_count(samples), be_process_count(samples) == 1 ? "" : "es",
           be_flagged_count(samples), be_stop_names[samples->stop]);
    be_row(rows, "answer\tverified, seed %llu", (unsigned long long)asked->problem.seed);
    if (be_process_count(samples) < BE_LEAST_PROCESSES)
        be_row(rows, "warning\t" BE_FEW_PROCESSES);
    if (be_is_disturbed(samples))
        be_row(rows, "warning\ta CPU quota, the hypervisor or another program disturbed this");
    be_print_rows(stdout, rows, "  ");
    json_decref(rows);
}

static be_status run_in(cli_session *session, const cli_options *options, const request *asked,
                        double budget_ns, be_error *error) {
    const be_workload *workload = &asked->problem.workload;
    const cli_study study = {.name = workload->name,
                             .kind = "run",
                             .command = session->command,
                             .items = workload->items,
                             .subject = options->operands[0],
                             .budget_ns = budget_ns,
                             .callers = options->pattern.callers};
    session->progress.quiet = true;
    BE_TRY(cli_study_run(session, &study, error));
    const be_study *found = be_journal_study(&session->journal);
    const json_t *note = json_array_get(found->notes, 0);
    if (note || found->count == 0) {
        const char *what = be_json_string_at(note, "what"), *why = be_json_string_at(note, "why");
        if (strcmp(what, workload->name) != 0)
            return BE_FAIL(error, BE_FAILED, "%s, %s: %s", workload->name, what, why);
        const bool named = strncmp(why, what, strlen(what)) == 0;
        return BE_FAIL(error, BE_FAILED, "%s%s%s", named ? "" : what, named ? "" : ": ", why);
    }
    if (options->json)
        return cli_print_json(to_json(found->measurements, asked, session->journal.results.header),
                              error);
    print_text(found->measurements, asked, session->journal.results.header);
    return BE_OK;
}

static be_status run_subject(const cli_options *options, const cli_subject *subject,
                             be_error *error) {
    const be_problem *problem = &subject->problem;
    request asked = request_of(options, problem);
    BE_TRY(check_config(&options->selection, &asked.config, error));
    if (be_executor_of(&asked.config)->pick && !problem->tuning)
        return cli_profile_missing(options, options->operands[0], error);
    if (be_executor_of(&asked.config)->pick && !be_tuning_covers(problem->tuning, asked.size))
        cli_say("warning: %s", cli_extrapolation(problem->tuning).text);
    BE_TRY(cli_check_output(options, &problem->workload, error));
    double budget_ns = options->budget_ns > 0 ? options->budget_ns : usual_budget_ns;
    cli_session session;
    BE_TRY(cli_session_open(&session, options, subject->input.source, NULL,
                            !be_config_is_cpu(&asked.config), budget_ns, error));
    asked.problem.isa = session.rig.machine.isa;

    /* Unless it is told a budget, it takes the time to start CUDA in every process. */
    if (options->budget_ns == 0 && session.rig.gpu.api)
        budget_ns += 2 * BE_PROCESSES * session.rig.gpu.process_ns;
    const be_status status = run_in(&session, options, &asked, budget_ns, error);
    cli_session_close(&session);
    return status;
}

static be_status run(const cli_options *options, be_error *error) {
    if (options->size_given && options->input)
        return BE_FAIL(error, BE_INVALID,
                       "--size and --input exclude each other; 'sweep --input FILE --sizes N' cuts "
                       "or repeats a file");
    return cli_with_subject(options, run_subject, error);
}

const cli_command cli_run = {
    .name = "run",
    .operands = "WORKLOAD",
    .summary = "time one config at one size, and split the time into phases",
    .bit = CLI_RUN,
    .least_operands = 1,
    .most_operands = 1,
    .takes_plugins = true,
    .run = run,
    .measure = measure,
};
