#include "exec/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

unsigned be_param_count(const be_workload *workload) {
    unsigned count = 0;
    while (count < BE_MAX_PARAMS && workload->params[count].name)
        count++;
    return count;
}

be_problem be_problem_of(const be_workload *workload, uint64_t seed, be_isa isa) {
    be_problem problem = {.workload = *workload, .seed = seed, .isa = isa};
    if (!workload->summary)
        problem.workload.summary = "";
    if (!workload->items)
        problem.workload.items = "items";
    if (!workload->default_size)
        problem.workload.default_size = 10000000;
    if (!workload->passes)
        problem.workload.passes = 1;
    for (unsigned i = 0; i < be_param_count(workload); i++)
        problem.params[i] = workload->params[i].preset;
    return problem;
}

static const be_param *find_param(const be_workload *workload, const char *setting) {
    const size_t length = strcspn(setting, "=");
    for (unsigned i = 0; i < be_param_count(workload); i++) {
        const char *name = workload->params[i].name;
        if (strlen(name) == length && strncmp(name, setting, length) == 0)
            return &workload->params[i];
    }
    return NULL;
}

bool be_problem_takes(const be_problem *problem, const char *setting) {
    return find_param(&problem->workload, setting) != NULL;
}

be_status be_problem_set(be_problem *problem, const char *setting, be_error *error) {
    const be_workload *workload = &problem->workload;
    const be_param *param = find_param(workload, setting);
    const char *equals = strchr(setting, '=');
    if (!equals)
        return BE_FAIL(error, BE_INVALID, "--param %s: write it as KEY=VALUE", setting);
    if (!param) {
        be_text known = be_textf("none");
        for (unsigned i = 0; i < be_param_count(workload); i++)
            known =
                be_textf("%s%s%s", i ? known.text : "", i ? ", " : "", workload->params[i].name);
        return BE_FAIL(error, BE_INVALID, "--param %s: %s has no such parameter; it has %s",
                       setting, workload->name, known.text);
    }
    char *end;
    const double value = strtod(equals + 1, &end);
    if (end == equals + 1 || *end || !(value >= param->min && value <= param->max) ||
        (param->whole && value != floor(value)))
        return BE_FAIL(error, BE_INVALID, "--param %s: %s is a %snumber from %.15g to %.15g",
                       setting, param->name, param->whole ? "whole " : "", param->min, param->max);
    problem->params[param - workload->params] = value;
    return BE_OK;
}

uint64_t be_problem_largest(const be_problem *problem) {
    return BE_MAX(problem->workload.default_size, problem->input ? problem->input->size : 0);
}

be_text be_problem_parameters(const be_problem *problem) {
    be_text text = problem->input
                       ? be_textf("own input of %llu", (unsigned long long)problem->input->size)
                       : (be_text){""};
    for (unsigned i = 0; i < be_param_count(&problem->workload); i++)
        if (problem->params[i] != problem->workload.params[i].preset)
            text = be_textf("%s%s%s=%.15g", text.text, *text.text ? ", " : "",
                            problem->workload.params[i].name, problem->params[i]);
    return text;
}
