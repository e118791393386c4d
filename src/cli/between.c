#include "subjects/alternatives/between.h"
#include "base/clock.h"
#include "base/visible.h"
#include "cli/command.h"
#include "cli/expect.h"
#include "cli/program.h"
#include "report/sections/between_gate.h"
#include "subjects/alternatives/python.h"
#include "subjects/alternatives/slices.h"
#include "subjects/command/where.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* With start-up and drawing, one size stays within 15 s. */
static const double usual_budget_ns[] = {13e9, 30e9};

/* For a client's start, and for its first calls. */
static const double client_timeout_ns = 120e9;

enum { LONGEST_NAME = 60 };

typedef struct plan {
    be_alternatives asked;
    json_t *names;
    const char *lines[BE_MOST_ALTERNATIVES + 1];
    char *words[4];
    be_text client; /* Python's */
} plan;

/* A path such as runs/n=5/bench.py is no NAME=COMMAND, and is never one of two. */
static bool is_file(const cli_options *options) {
    return options->operand_count == 1 &&
           (!strchr(options->operands[0], '=') || access(options->operands[0], F_OK) == 0);
}

static be_status check_options(const cli_options *options, be_error *error) {
    static const char *const for_commands[] = {"--metric",    "--same-output",
                                               "--ok-status", "--setup",
                                               "--prepare",   "--cleanup",
                                               "--stdin",     NULL},
                             *const for_clients[] = {"--tolerance", "--no-check", "--cache",
                                                     "--python", NULL};
    if (options->program ? !*options->program || options->operand_count : !options->operand_count)
        return BE_FAIL(error, BE_INVALID,
                       "name the alternatives in one of three ways: as old='COMMAND' "
                       "new='COMMAND', as FILE.py, or as -- PROGRAM");
    if (!options->size_count)
        return BE_FAIL(error, BE_INVALID, "'between' needs --sizes, such as 10:1M");
    const bool commands = !options->program && !is_file(options);
    for (const char *const *name = commands ? for_clients : for_commands; *name; name++)
        if (json_object_get(options->given, *name))
            return BE_FAIL(error, BE_INVALID, "%s is for %s", *name,
                           commands ? "a Python file or a program after --"
                                    : "alternatives that are commands");
    if (options->python && options->program)
        return BE_FAIL(error, BE_INVALID, "--python is for a file that is named without --");
    return options->pattern.cache == BE_CACHE_COLD
               ? BE_FAIL(error, BE_INVALID, "--cache: name fresh or warm")
               : BE_OK;
}

static be_status take_commands(const cli_options *options, plan *p, be_error *error) {
    for (size_t i = 0; i < options->operand_count; i++) {
        const char *operand = options->operands[i], *line = strchr(operand, '=');
        if (!line || !line[1] || memchr(operand, ' ', (size_t)(line - operand)))
            return BE_FAIL(error, BE_INVALID,
                           "'%.200s' needs a name and a command, as in old='./old {size}'",
                           operand);
        json_array_append_new(p->names,
                              be_json_text(be_textf("%.*s", (int)(line - operand), operand).text));
        p->lines[i] = line + 1;
    }
    p->asked.program.lines = p->lines;
    return BE_OK;
}

static be_status take_file(const cli_options *options, plan *p, be_error *error) {
    if (access(options->operands[0], R_OK) != 0)
        return BE_FAIL(error, BE_FAILED, "cannot open %s: %s", options->operands[0],
                       strerror(errno));
    BE_TRY(be_python_client(&p->client, error));
    const char *const words[] = {options->python ? options->python : "python3", p->client.text,
                                 options->operands[0], NULL};
    memcpy(p->words, words, sizeof words);
    p->asked.program.words = p->words;
    return BE_OK;
}

/* The client is started once to give its names, and the measuring process is told them. */
static be_status ask_names(const cli_options *options, plan *p, be_error *error) {
    if (options->order) {
        json_decref(p->names);
        p->names = json_loads(options->order->alternatives.text, 0, NULL);
        return BE_OK;
    }
    const be_program *program = &p->asked.program;
    const be_setting setting = be_setting_of(program, 0, program->sizes.values[0]);
    be_client client;
    be_clients_begin();
    const be_status status = be_client_start(&client, program, &setting, p->names, error);
    if (status == BE_OK)
        be_client_stop(&client);
    be_clients_end();
    if (status == BE_OK)
        return BE_OK;
    be_error_prefix(error, "%s", options->program ? *options->program : *options->operands);
    return BE_FAILED;
}

static be_status add_alternatives(plan *p, be_error *error) {
    json_t *space = p->asked.program.space, *name, *other;
    BE_JSON_EACH(name, p->names) {
        const char *text = json_string_value(name);
        if (!*text || strlen(text) > LONGEST_NAME || strcmp(text, be_visible(text).text) != 0)
            return BE_FAIL(error, BE_INVALID, "the name '%.100s' must be text of 1 to %d bytes",
                           text, LONGEST_NAME);
        BE_JSON_EACH(other, p->names) {
            if (other != name && json_equal(other, name))
                return BE_FAIL(error, BE_INVALID, "two alternatives are named '%s'", text);
        }
    }
    if (be_space_find(space, BE_ALTERNATIVE_KNOB) >= 0)
        return BE_FAIL(error, BE_INVALID,
                       "{" BE_ALTERNATIVE_KNOB
                       "} is filled with the alternative's name, so no knob can be called so");
    json_array_insert_new(space, 0,
                          json_pack("{ss sO sb sb}", "name", BE_ALTERNATIVE_KNOB, "values",
                                    p->names, "env", false, "alternatives", true));
    const size_t count = be_space_count(space);
    return count >= 2 && count <= BE_MOST_ALTERNATIVES
               ? BE_OK
               : BE_FAIL(error, BE_INVALID,
                         "there must be 2 to %d alternatives%s, and there %s %zu",
                         BE_MOST_ALTERNATIVES,
                         json_array_size(space) > 1 ? " with all their settings" : "",
                         count == 1 ? "is" : "are", count);
}

static be_status check_program(const be_alternatives *asked, be_error *error) {
    const be_slice slice = {.fixed = asked->sizes[1].values[0], .sizes = asked->sizes[0]};
    for (size_t axis = 0; axis < 2 && asked->size_names[axis]; axis++) {
        if (be_space_find(asked->program.space, asked->size_names[axis]) >= 0)
            return BE_FAIL(error, BE_INVALID, "--sizes: the name '%s' is taken",
                           asked->size_names[axis]);
    }
    const be_program along = be_program_along(asked, &slice);
    be_status status = be_check_conditions(&along, error);
    for (size_t axis = 0; status == BE_OK && along.lines && axis < 2 && asked->size_names[axis];
         axis++)
        status = be_check_size_is_used(&along, asked->size_names[axis], error);
    if (status == BE_OK)
        status = be_check_placeholders(along.lines ? &along : &asked->program, error);
    json_decref(along.space);
    return status;
}

static be_status make_plan(const cli_options *options, plan *p, be_error *error) {
    be_alternatives *asked = &p->asked;
    p->names = json_array();
    *asked = (be_alternatives){
        .program.words = options->program,
        .size_names = {options->size_names[0].text,
                       options->size_count > 1 ? options->size_names[1].text : NULL},
        .sizes = {options->sizes, options->second_sizes},
        .same_input = options->cache_given && options->pattern.cache == BE_CACHE_WARM,
        .checks = !options->no_check,
        .tolerance = options->tolerance,
        .own_timeout = options->timeout_ns == 0};
    BE_TRY(check_options(options, error));
    if (!options->program)
        BE_TRY((is_file(options) ? take_file : take_commands)(options, p, error));
    BE_TRY(cli_plan_program(options, &asked->program, error));
    if (!asked->program.lines) {
        asked->program.timeout_ns = asked->own_timeout ? client_timeout_ns : options->timeout_ns;
        BE_TRY(ask_names(options, p, error));
    }
    BE_TRY(add_alternatives(p, error));
    BE_TRY(check_program(asked, error));
    return cli_parse_expect(options, asked->program.space, &asked->expect, error);
}

static void free_plan(plan *p) {
    json_decref(p->names), json_decref(p->asked.program.space), json_decref(p->asked.expect);
}

static be_status measure(const cli_options *options, be_bench *bench, be_error *error) {
    plan p = {0};
    be_status status = make_plan(options, &p, error);
    cli_take_input(options, &p.asked.program);
    if (status == BE_OK)
        status = be_race_alternatives(bench, &p.asked, error);
    free_plan(&p);
    return status;
}

static be_status judge(const be_study *study, be_error *error) {
    const be_status status =
        json_object_get(study->facts, "expect") ? be_gate_sentence(study, error) : BE_OK;
    return status == BE_UNAVAILABLE ? CLI_UNDECIDED : status;
}

static be_status run(const cli_options *options, be_error *error) {
    const int64_t start_ns = be_now_ns();
    plan p = {0};
    be_status status = make_plan(options, &p, error);
    char *names = json_dumps(p.names, 0);
    const double budget_ns =
        options->budget_ns > 0 ? options->budget_ns : usual_budget_ns[options->size_count > 1];
    const cli_study study = {.name = BE_BETWEEN_KIND,
                             .kind = BE_BETWEEN_KIND,
                             .alternatives = names,
                             .budget_ns = fmax(budget_ns - be_since_ns(start_ns), budget_ns / 2)};
    if (status == BE_OK)
        status = cli_run_program(options, &p.asked.program, study, judge, error);
    free(names);
    free_plan(&p);
    return status;
}

const cli_command cli_between = {
    .name = "between",
    .operands = "ALTERNATIVES",
    .summary =
        "find the size at which to switch: among NAME='COMMAND'..., in FILE.py, or in -- PROGRAM",
    .bit = CLI_BETWEEN,
    .most_operands = BE_MOST_ALTERNATIVES,
    .run = run,
    .measure = measure,
};
