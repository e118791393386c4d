#include "cli/knobs.h"

#include "cli/say.h"
#include "subjects/command/template.h"

#include <ctype.h>

static void add_numbers(json_t *values, const be_list *list) {
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(values, json_sprintf("%llu", (unsigned long long)list->values[i]));
}

static json_t *knob_of(const char *name, const be_list *list) {
    json_t *values = json_array();
    add_numbers(values, list);
    return json_pack("{ss so sb}", "name", name, "values", values, "env", false);
}

/* Up to the next comma that no backslash stands before, without the spaces around it. *literal says
 * whether it had a \, or \: in it, so that it cannot be a range. */
static be_path next_value(const char **list, bool *literal) {
    be_path value = {""};
    size_t length = 0;
    const char *at = *list + strspn(*list, " ");
    for (*literal = false; *at && *at != ','; at++) {
        const bool escaped = at[0] == '\\' && (at[1] == ',' || at[1] == ':');
        at += escaped, *literal |= escaped;
        if (length < PATH_MAX)
            value.text[length++] = *at;
    }
    while (length > 0 && value.text[length - 1] == ' ')
        value.text[--length] = '\0';
    *list = *at ? at + 1 : NULL;
    return value;
}

/* Splitting one value in two would tune something that the user never meant. */
static bool looks_cut(const char *name, const char *value) {
    return (strcmp(name, "OMP_SCHEDULE") == 0 && isdigit((unsigned char)*value)) ||
           (strchr(value, '{') && !strchr(value, '}'));
}

static be_status add_value(json_t *values, const char *name, bool env, const char **list,
                           be_error *error) {
    bool literal;
    const be_path next_text = next_value(list, &literal);
    const char *value = next_text.text;
    be_list range = {0};
    json_t *added = json_array(), *next, *known;
    if (!literal && strchr(value, ':') &&
        be_parse_list(value, 1, BE_MAX_SIZE, BE_STEPS_DOUBLING, &range, &(be_error){""}) == BE_OK)
        add_numbers(added, &range);
    else
        json_array_append_new(added, json_string(value));
    const bool text = json_array_size(added) > 0;
    BE_JSON_EACH(next, added) {
        bool repeated = false;
        BE_JSON_EACH(known, values) {
            repeated |= json_equal(next, known) != 0;
        }
        if (!repeated)
            json_array_append(values, next);
    }
    json_decref(added);
    if (!text || strlen(value) == PATH_MAX)
        return BE_FAIL(error, BE_INVALID, "a value is not UTF-8 text of under %d bytes", PATH_MAX);
    if (!*value && !env)
        return BE_FAIL(error, BE_INVALID, "a value is empty");
    if (looks_cut(name, value))
        return BE_FAIL(
            error, BE_INVALID,
            "'%s' looks like part of a value. Write a comma inside one as \\, as in 'dynamic\\,64'",
            value);
    return json_array_size(values) <= BE_MAX_LIST
               ? BE_OK
               : BE_FAIL(error, BE_INVALID, "give at most %d values", BE_MAX_LIST);
}

static be_status add_knob(json_t *space, const char *setting, bool env, be_error *error) {
    const be_text name = be_textf("%.*s", (int)strcspn(setting, "="), setting);
    if (!strchr(setting, '=') || !be_is_knob_name(name.text) || (env && strchr(name.text, '-')))
        return BE_FAIL(
            error, BE_INVALID,
            "write it as NAME=LIST, such as tile=16,32,64, with letters, digits and _ in the name");
    if (strcmp(name.text, BE_THREADS_KNOB) == 0 || strcmp(name.text, BE_STREAMS_KNOB) == 0)
        return BE_FAIL(error, BE_INVALID, "that name is for --%s", name.text);
    if (be_space_find(space, name.text) >= 0)
        return BE_FAIL(error, BE_INVALID, "%s is given twice; put all its values in one list",
                       name.text);
    json_t *values = json_array();
    json_array_append_new(space,
                          json_pack("{ss so sb}", "name", name.text, "values", values, "env", env));
    for (const char *list = strchr(setting, '=') + 1; list;)
        BE_TRY(add_value(values, name.text, env, &list, error));
    return BE_OK;
}

/* With knobs alone the thread count is left as the environment has it. A break-even and a region
 * need one thread to be held against. */
static be_status add_threads(const cli_options *options, unsigned usable_cpus, be_program *program,
                             be_error *error) {
    be_list threads = options->selection.threads;
    const bool tuned = options->command == CLI_TUNE;
    const bool varied = threads.count || (tuned && !options->knob_count) || options->regions ||
                        be_program_mentions(program, BE_THREADS_KNOB);
    if (!varied)
        return BE_OK;
    if (be_space_find(program->space, "OMP_NUM_THREADS") >= 0)
        return BE_FAIL(error, BE_INVALID,
                       "OMP_NUM_THREADS is set from --threads; give its values there");
    if (!threads.count)
        be_list_add_range(&threads, 1, usable_cpus, BE_STEPS_DOUBLING);
    if (options->regions || (tuned && options->sizes.count))
        be_list_add(&threads, 1);
    if (options->regions && threads.count < 2)
        return BE_FAIL(error, BE_INVALID, "--regions needs a thread count above 1");
    json_array_insert_new(program->space, 0, knob_of(BE_THREADS_KNOB, &threads));
    return BE_OK;
}

be_status cli_make_space(const cli_options *options, unsigned usable_cpus, be_program *program,
                         be_error *error) {
    program->space = json_array();
    for (size_t i = 0; i < options->knob_count; i++) {
        if (add_knob(program->space, options->knobs[i].setting, options->knobs[i].env, error) !=
            BE_OK) {
            be_error_prefix(error, "--%s %.80s", options->knobs[i].env ? "env" : "knob",
                            options->knobs[i].setting);
            return BE_INVALID;
        }
    }
    if (options->sizes.count && be_space_find(program->space, program->size_name) >= 0)
        return BE_FAIL(error, BE_INVALID,
                       "{%s} is filled by --sizes, so no knob can have that name",
                       program->size_name);
    const be_list *streams = &options->selection.streams;
    if (streams->count || be_program_mentions(program, BE_STREAMS_KNOB))
        json_array_insert_new(
            program->space, 0,
            knob_of(BE_STREAMS_KNOB, streams->count ? streams : &(be_list){4, {1, 2, 4, 8}}));
    BE_TRY(add_threads(options, usable_cpus, program, error));
    if (be_space_count(program->space) > BE_MOST_COMBINATIONS)
        return BE_FAIL(error, BE_INVALID, "there are over %d combinations%s; shorten the lists",
                       BE_MOST_COMBINATIONS,
                       options->condition_count ? " before --where" : ", and each has to run once");
    return BE_OK;
}

/* 4:3 is one value, and 1:2 is two. */
static bool may_hold_range(const char *list) {
    for (const char *at = list; (at = strchr(at + 1, ':'));)
        if (isalnum((unsigned char)at[-1]) && isdigit((unsigned char)at[1]))
            return true;
    return false;
}

void cli_show_doubtful_lists(const cli_options *options, const json_t *space) {
    for (size_t i = 0; i < options->knob_count; i++) {
        const size_t knob = json_array_size(space) - options->knob_count + i;
        if (!may_hold_range(options->knobs[i].setting))
            continue;
        be_path values = {""};
        for (size_t at = 0; at < be_knob_count(space, knob); at++)
            values = be_pathf("%s%s%s", values.text, at ? ", " : "",
                              be_knob_value(space, be_knob_set(space, 0, knob, at), knob));
        cli_say("%s has the values %s. LOW:HIGH goes in doublings, and \\: is a colon in a value",
                be_knob_name(space, knob), values.text);
    }
}
