#include "subjects/command/variables.h"

#include "base/shell.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each library reads its own first, so one that the user has set would override the count. */
static const char *const thread_variables[] = {
    "OMP_NUM_THREADS",        "OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS",  "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",       "NUMEXPR_NUM_THREADS",  "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS",
    "POLARS_MAX_THREADS",     "GOMAXPROCS",           "JULIA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM",
    "TF_NUM_INTRAOP_THREADS", "BREAKEVEN_THREADS"};

/* These would let a library take fewer. */
static const char *const limiting_variables[] = {"OMP_THREAD_LIMIT", "OMP_DYNAMIC",
                                                 "MKL_DOMAIN_NUM_THREADS", "NUMEXPR_MAX_THREADS"};

static bool is_knob(const be_setting *setting, const char *name) {
    return be_space_find(setting->space, name) >= 0;
}

be_status be_set_variables(const be_setting *setting, be_error *error) {
    const unsigned threads = be_space_config(setting->space, setting->combination).threads;
    for (size_t i = 0; threads && i < BE_COUNT(thread_variables); i++)
        setenv(thread_variables[i], be_textf("%u", threads).text, 1);
    for (size_t i = 0; threads && i < BE_COUNT(limiting_variables); i++)
        unsetenv(limiting_variables[i]);
    for (size_t knob = 0; knob < json_array_size(setting->space); knob++) {
        if (!be_knob_is_env(setting->space, knob))
            continue;
        const char *name = be_knob_name(setting->space, knob);
        char *value =
            be_fill_in(be_knob_value(setting->space, setting->combination, knob), setting);
        const bool set = value && (*value ? setenv(name, value, 1) : unsetenv(name)) == 0;
        free(value);
        if (!set)
            return BE_NO_MEMORY(error);
    }
    return BE_OK;
}

static int open_program(const char *name) {
    const char *folders = getenv("PATH");
    if (strchr(name, '/') || !folders)
        return open(name, O_RDONLY | O_CLOEXEC);
    int file = -1;
    for (size_t length; file < 0 && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        file = open(be_pathf("%.*s/%s", (int)length, folders, name).text, O_RDONLY | O_CLOEXEC);
    }
    return file;
}

/* A program that has a runtime built in, as Go's and Rust's do, holds that variable's name. */
static bool names_variable(const char *program, const char *variable) {
    const int file = open_program(program);
    const off_t bytes = file < 0 ? 0 : lseek(file, 0, SEEK_END);
    void *image =
        bytes > 0 ? mmap(NULL, (size_t)bytes, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    const bool found =
        image != MAP_FAILED && memmem(image, (size_t)bytes, variable, strlen(variable));
    if (image != MAP_FAILED)
        munmap(image, (size_t)bytes);
    if (file >= 0)
        close(file);
    return found;
}

static void put_filled(FILE *out, const char *before, const char *text, const be_setting *setting) {
    char *filled = be_fill_in(text, setting);
    fprintf(out, "%s%s", before, be_shell_word(filled ? filled : "").text);
    free(filled);
}

static void put_removals(FILE *out, const be_setting *setting, bool threads) {
    const char *start = "env ";
    for (size_t i = 0; threads && i < BE_COUNT(limiting_variables); i++)
        if (getenv(limiting_variables[i]) && !is_knob(setting, limiting_variables[i]))
            fprintf(out, "%s-u %s ", start, limiting_variables[i]), start = "";
    for (size_t knob = 0; knob < json_array_size(setting->space); knob++)
        if (be_knob_is_env(setting->space, knob) &&
            !*be_knob_value(setting->space, setting->combination, knob))
            fprintf(out, "%s-u %s ", start, be_knob_name(setting->space, knob)), start = "";
}

char *be_shell_line(const be_program *program, const be_setting *setting) {
    const unsigned threads = be_space_config(setting->space, setting->combination).threads;
    char *line = NULL;
    size_t length;
    FILE *out = open_memstream(&line, &length);
    if (!out)
        return NULL;
    put_removals(out, setting, threads > 0);
    for (size_t i = 0; threads && i < BE_COUNT(thread_variables); i++)
        if (!is_knob(setting, thread_variables[i]) &&
            (i == 0 || getenv(thread_variables[i]) ||
             names_variable(program->words[0], thread_variables[i])))
            fprintf(out, "%s=%u ", thread_variables[i], threads);
    for (size_t knob = 0; knob < json_array_size(setting->space); knob++) {
        const char *value = be_knob_value(setting->space, setting->combination, knob);
        if (be_knob_is_env(setting->space, knob) && *value) {
            put_filled(out, be_textf("%s=", be_knob_name(setting->space, knob)).text, value,
                       setting);
            fputc(' ', out);
        }
    }
    for (size_t i = 0; program->words[i]; i++)
        put_filled(out, i ? " " : "", program->words[i], setting);
    if (program->input && strcmp(program->input, "-") != 0)
        put_filled(out, " < ", program->input, setting);
    fclose(out);
    return line;
}
