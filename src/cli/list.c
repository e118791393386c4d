#include "cli/command.h"
#include "cli/subject.h"
#include "experiments/experiment.h"
#include "kernels/workloads.h"
#include "report/terminal/terminal.h"

static json_t *workload_to_json(const be_workload *workload) {
    json_t *params = json_array();
    for (const be_param *param = workload->params;
         param < workload->params + be_param_count(workload); param++)
        json_array_append_new(params,
                              json_pack("{ss ss sf sf sf}", "name", param->name, "summary",
                                        param->summary ? param->summary : "", "default",
                                        param->preset, "min", param->min, "max", param->max));
    return json_pack("{ss ss sI so}", "name", workload->name, "summary", workload->summary,
                     "default_size", (json_int_t)workload->default_size, "params", params);
}

static json_t *catalogue(void) {
    json_t *workloads = json_array(), *executors = json_array(), *experiments = json_array();
    for (const be_workload *const *at = be_workloads; *at; at++)
        json_array_append_new(workloads, workload_to_json(*at));
    for (const be_executor *const *at = be_executors; *at; at++)
        json_array_append_new(executors,
                              json_pack("{ss ss}", "name", (*at)->name, "summary", (*at)->summary));
    for (const be_experiment *at = be_experiments; at->name; at++)
        json_array_append_new(experiments,
                              json_pack("{ss ss}", "name", at->name, "summary", at->question));
    return json_pack("{so so so}", "workloads", workloads, "executors", executors, "experiments",
                     experiments);
}

static void print_group(const char *title, const json_t *entries) {
    json_t *rows = json_array();
    const json_t *entry, *param;
    BE_JSON_EACH(entry, entries) {
        const double size = be_json_number_at(entry, "default_size");
        be_row(rows, "%s\t%s%s%s", be_json_string_at(entry, "name"),
               be_json_string_at(entry, "summary"), size > 0 ? "; default size " : "",
               size > 0 ? be_format_count(size).text : "");
        BE_JSON_EACH(param, json_object_get(entry, "params")) {
            be_row(rows, "\t  --param %s=%g: %s", be_json_string_at(param, "name"),
                   be_json_number_at(param, "default"), be_json_string_at(param, "summary"));
        }
    }
    printf("%s\n", title);
    be_print_rows(stdout, rows, "  ");
    json_decref(rows);
}

static be_status list_one(const cli_options *options, be_error *error) {
    be_workload workload;
    BE_TRY(cli_find_workload(options->operands[0], &workload, error));
    const be_problem problem = be_problem_of(&workload, 0, BE_ISA_PORTABLE);
    json_t *one = json_pack("{s[o]}", "workloads", workload_to_json(&problem.workload));
    if (options->json)
        return cli_print_json(one, error);
    print_group("Workload", json_object_get(one, "workloads"));
    json_decref(one);
    return BE_OK;
}

static be_status run(const cli_options *options, be_error *error) {
    if (options->operand_count)
        return list_one(options, error);
    json_t *all = catalogue();
    if (options->json)
        return cli_print_json(all, error);
    print_group("Workloads", json_object_get(all, "workloads"));
    print_group("\nExecutors", json_object_get(all, "executors"));
    print_group("\nExperiments", json_object_get(all, "experiments"));
    json_decref(all);
    return BE_OK;
}

const cli_command cli_list = {
    .name = "list",
    .operands = "[WORKLOAD]",
    .summary = "list the workloads, executors and experiments",
    .bit = CLI_LIST,
    .most_operands = 1,
    .takes_plugins = true,
    .run = run,
};
