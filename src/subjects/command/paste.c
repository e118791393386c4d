#include "subjects/command/paste.h"

#include "base/shell.h"
#include "subjects/command/variables.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct writer {
    FILE *out;
    const be_program *program;
    const be_setting *setting;
    json_t *variables;
    be_path input; /* the name of the program's input_file */
    bool failed;
} writer;

static void put_filled(writer *w, const char *before, const char *text) {
    char *filled = be_fill_in(text, w->setting);
    w->failed |= !filled;
    fputs(before, w->out);
    be_put_shell_word(w->out, filled ? filled : "");
    free(filled);
}

static size_t count_unset(const writer *w) {
    size_t count = 0;
    const char *name;
    json_t *value;
    json_object_foreach(w->variables, name, value) {
        count += json_string_length(value) == 0;
    }
    return count;
}

/* Those that are set as NAME=VALUE, or else the names of the others, each between two texts. */
static void put_variables(const writer *w, bool set, const char *before, const char *after) {
    const char *name;
    json_t *value;
    json_object_foreach(w->variables, name, value) {
        if ((json_string_length(value) > 0) != set)
            continue;
        fprintf(w->out, "%s%s%s", before, name, set ? "=" : "");
        if (set)
            be_put_shell_word(w->out, json_string_value(value));
        fputs(after, w->out);
    }
}

/* A shell has its own of these, unlike the programs of those names. With env it runs the program.
 */
static bool is_built_in(const char *name) {
    return strstr(" [ echo kill printf pwd test time ", be_textf(" %s ", name).text) != NULL;
}

static void put_command(writer *w) {
    for (size_t i = 0; w->program->words[i]; i++)
        put_filled(w, i ? " " : "", w->program->words[i]);
    if (w->program->input_file)
        fprintf(w->out, " < %s", be_shell_word(w->input.text).text);
    else if (w->program->input)
        put_filled(w, " < ", w->program->input);
}

static void put_plain(writer *w) {
    fputs(count_unset(w) || is_built_in(w->program->words[0]) ? "env " : "", w->out);
    put_variables(w, false, "-u ", " ");
    put_variables(w, true, "", " ");
    put_command(w);
}

/* In a subshell, so that the user's own shell keeps its variables. */
static void put_with_steps(writer *w) {
    const char *const *steps = w->program->steps;
    fputc('(', w->out);
    put_variables(w, false, "unset ", "; ");
    if (count_unset(w) < json_object_size(w->variables)) {
        fputs("export", w->out);
        put_variables(w, true, " ", "");
        fputs("; ", w->out);
    }
    for (be_step step = BE_SETUP; step < BE_CLEANUP; step++) {
        if (steps[step]) {
            /* A step's failure must not look like one of the command's other good statuses. */
            put_filled(w, w->program->ok_statuses ? "(sh -c " : "sh -c ", steps[step]);
            fputs(w->program->ok_statuses ? " || exit 125) && " : " && ", w->out);
        }
    }
    fputs(is_built_in(w->program->words[0]) ? "env " : "", w->out);
    put_command(w);
    if (steps[BE_CLEANUP]) {
        put_filled(w, "; code=$?; sh -c ", steps[BE_CLEANUP]);
        fputs("; exit $code", w->out);
    }
    fputc(')', w->out);
}

static bool is_named(int file, const char *name) {
    struct stat own, named;
    return name && strncmp(name, "/dev/", 5) != 0 && fstat(file, &own) == 0 &&
           stat(name, &named) == 0 && own.st_dev == named.st_dev && own.st_ino == named.st_ino;
}

static be_status name_input(const be_program *program, const char *copy, be_path *name,
                            be_error *error) {
    const int file = program->input_file;
    *name = (be_path){""};
    if (is_named(file, program->input))
        *name = be_pathf("%s", program->input);
    else
        (void)!readlink(be_textf("/proc/self/fd/%d", file).text, name->text, PATH_MAX);
    if (program->input_start == 0 && is_named(file, name->text))
        return BE_OK;
    *name = be_pathf("%s", copy);
    be_draft draft;
    BE_TRY(be_draft_open(&draft, copy, error));
    char bytes[1 << 16];
    ssize_t count;
    for (off_t at = program->input_start; (count = pread(file, bytes, sizeof bytes, at)) > 0;
         at += count)
        fwrite(bytes, 1, (size_t)count, draft.stream);
    return be_draft_publish(&draft, error);
}

be_status be_line_to_paste(const be_program *program, const be_setting *setting, const char *copy,
                           char **line, be_error *error) {
    writer w = {.program = program, .setting = setting};
    if (program->input_file)
        BE_TRY(name_input(program, copy, &w.input, error));
    char *raw = NULL;
    size_t length;
    if (!(w.out = open_memstream(&raw, &length)))
        return BE_NO_MEMORY(error);
    w.variables = be_variables_of(setting);
    if (program->steps[BE_SETUP] || program->steps[BE_PREPARE] || program->steps[BE_CLEANUP] ||
        strchr(program->words[0], '=') /* which env would take for a variable */)
        put_with_steps(&w);
    else
        put_plain(&w);
    *line = fclose(w.out) == 0 && w.variables && !w.failed ? be_printable_line(raw) : NULL;
    json_decref(w.variables);
    free(raw);
    return *line ? BE_OK : BE_NO_MEMORY(error);
}
