#include "subjects/command/variables.h"

#include <stdlib.h>

/* Each library reads its own first, so one that the user has set would override the count. */
static const char *const thread_variables[] = {
    "OMP_NUM_THREADS",        "OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS",  "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",       "NUMEXPR_NUM_THREADS",  "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS",
    "POLARS_MAX_THREADS",     "GOMAXPROCS",           "JULIA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM",
    "TF_NUM_INTRAOP_THREADS", "BREAKEVEN_THREADS"};

/* These would let a library take fewer. */
static const char *const limiting_variables[] = {"OMP_THREAD_LIMIT", "OMP_DYNAMIC",
                                                 "MKL_DOMAIN_NUM_THREADS", "NUMEXPR_MAX_THREADS"};

static json_t *unless_failed(json_t *variables, int failed) {
    if (!failed)
        return variables;
    json_decref(variables);
    return NULL;
}

json_t *be_thread_variables(unsigned threads) {
    json_t *variables = json_object();
    int failed = 0;
    for (size_t i = 0; threads && i < BE_COUNT(thread_variables); i++)
        failed |= json_object_set_new(variables, thread_variables[i], json_sprintf("%u", threads));
    for (size_t i = 0; threads && i < BE_COUNT(limiting_variables); i++)
        if (getenv(limiting_variables[i]))
            failed |= json_object_set_new(variables, limiting_variables[i], json_string(""));
    return unless_failed(variables, failed);
}

json_t *be_variables_of(const be_setting *setting) {
    json_t *variables =
        be_thread_variables(be_space_config(setting->space, setting->combination).threads);
    int failed = 0;
    for (size_t knob = 0; knob < json_array_size(setting->space); knob++) {
        json_t *own =
            json_array_get(json_object_get(json_array_get(setting->space, knob), "variables"),
                           be_knob_index(setting->space, setting->combination, knob));
        failed |= own && json_object_update(variables, own);
        if (!be_knob_is_env(setting->space, knob))
            continue;
        char *value =
            be_fill_in(be_knob_value(setting->space, setting->combination, knob), setting);
        failed |=
            json_object_set_new(variables, be_knob_name(setting->space, knob), json_string(value));
        free(value);
    }
    return unless_failed(variables, failed);
}

be_status be_set_variables(const be_setting *setting, be_error *error) {
    json_t *variables = be_variables_of(setting), *value;
    const char *name;
    int failed = !variables;
    json_object_foreach(variables, name, value) {
        failed |=
            json_string_length(value) ? setenv(name, json_string_value(value), 1) : unsetenv(name);
    }
    json_decref(variables);
    return failed ? BE_NO_MEMORY(error) : BE_OK;
}
