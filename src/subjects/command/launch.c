#include "subjects/command/launch.h"

#include "base/clock.h"
#include "harness/process/orphans.h"
#include "subjects/command/variables.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *const step_options[BE_STEPS] = {
    [BE_SETUP] = "--setup", [BE_PREPARE] = "--prepare", [BE_CLEANUP] = "--cleanup"};

be_status be_launcher_open(be_launcher *launcher, const be_program *program, be_error *error) {
    *launcher = (be_launcher){.program = program};
    be_adopt_orphans();
    return be_output_open(&launcher->output, program->metric, error);
}

static void undo_setup(be_launcher *launcher) {
    be_keeper_end(&launcher->servers);
    launcher->set_up = (be_setting){0};
}

void be_launcher_close(be_launcher *launcher) {
    undo_setup(launcher);
    be_output_close(&launcher->output);
}

static be_status enter_step(void *context, void *reply, be_error *error) {
    (void)reply;
    return be_set_variables(&((const be_launch *)context)->setting, error);
}

static be_status enter_command(void *context, void *reply, be_error *error) {
    const be_launch *launch = context;
    BE_TRY(enter_step(context, reply, error));
    if (launch->surround)
        launch->surround(launch->context);
    return BE_OK;
}

static be_status timed_out(const be_child *child, be_error *error) {
    return BE_FAIL(error, BE_FAILED, "it was stopped at the --timeout of %s",
                   be_format_ns(child->timeout_ns).text);
}

/* What it leaves running goes to the keeper. */
static be_status run_step(be_launcher *launcher, be_launch *launch, be_step step, be_keeper *keeper,
                          be_error *error) {
    if (!launcher->program->steps[step])
        return BE_OK;
    char *line = be_fill_in(launcher->program->steps[step], &launch->setting);
    if (!line)
        return BE_NO_MEMORY(error);
    be_child child = {.body = enter_step,
                      .context = launch,
                      .command = (char *[]){(char[]){"/bin/sh"}, (char[]){"-c"}, line, NULL},
                      .timeout_ns = launcher->program->timeout_ns};
    const be_status status = be_keeper_run(keeper, &child, error);
    free(line);
    launcher->had_servers |= keeper->pid != 0;
    if (status == BE_OK)
        return BE_OK;
    if (child.hung)
        timed_out(&child, error);
    be_error_prefix(error, "%s", step_options[step]);
    return BE_FAILED;
}

/* One setting's build may replace another's, so it lasts only until another setting runs. */
static be_status set_up(be_launcher *launcher, be_launch *launch, be_error *error) {
    if (be_same_setting(&launcher->set_up, &launch->setting))
        return BE_OK;
    undo_setup(launcher);
    BE_TRY(run_step(launcher, launch, BE_SETUP, &launcher->servers, error));
    launcher->set_up = launch->setting;
    return BE_OK;
}

/* Opened anew, so that no run moves another's place in it, or the user's. */
static be_status open_input(const be_program *program, const be_setting *setting, int *file,
                            be_error *error) {
    if (!program->input && !program->input_file)
        return BE_OK;
    char *name =
        be_fill_in(program->input_file ? be_textf("/proc/self/fd/%d", program->input_file).text
                                       : program->input,
                   setting);
    *file = name ? open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    const bool ready = *file >= 0 && lseek(*file, program->input_start, SEEK_SET) >= 0 &&
                       fcntl(*file, F_SETFL, 0) == 0;
    const be_status status = ready ? BE_OK
                                   : BE_FAIL(error, BE_FAILED, "--stdin: cannot read %s: %s",
                                             name ? name : "", strerror(errno));
    free(name);
    return status;
}

static be_status read_metric(be_launch *launch, const be_pipes *pipes, be_error *error) {
    const char *figure = launch->reading.figure.text;
    const be_text out = be_pipes_said(pipes, BE_STDOUT, true),
                  err = be_pipes_said(pipes, BE_STDERR, true);
    if (!*figure && !*out.text && !*err.text)
        return BE_FAIL(error, BE_INVALID,
                       "--metric matches nothing, since the command printed nothing");
    if (!*figure)
        return BE_FAIL(error, BE_INVALID,
                       "--metric matches no line of the output, which ends: %s%s%s", out.text,
                       *out.text && *err.text ? "; and on stderr: " : "", err.text);
    const be_status status = be_metric_read(figure, &launch->value, error);
    launch->unreadable = status != BE_OK && strpbrk(figure, "0123456789");
    return status;
}

/* The child has its command and its timeout. */
static be_status time_child(be_launcher *launcher, be_launch *launch, be_child *child,
                            be_error *error) {
    child->pipes = be_output_listen(&launcher->output);
    child->ok_statuses = launcher->program->ok_statuses;
    child->interruptible = true;
    const int64_t cpu_ns = be_children_cpu_ns();
    const be_status status = be_child_run(child, error);
    launch->interruption = child->interruption;
    launch->cpu_ns = (double)(be_children_cpu_ns() - cpu_ns);
    launch->start_ns = child->start_ns;
    launch->value = launch->elapsed_ns = child->elapsed_ns;
    launch->left_processes = child->left_processes;
    launch->output = be_output_end(&launcher->output, child->exit_status, &launch->reading);
    if (status != BE_OK)
        return child->hung ? timed_out(child, error) : BE_FAILED;
    return launcher->program->metric ? read_metric(launch, &child->pipes, error) : BE_OK;
}

static be_status time_words(be_launcher *launcher, be_launch *launch, char *const *words, int input,
                            be_error *error) {
    const be_program *program = launcher->program;
    const bool impatient = launch->patience_ns > 0 && launch->patience_ns < program->timeout_ns;
    be_child child = {.body = enter_command,
                      .context = launch,
                      .command = words,
                      .input = input,
                      .timeout_ns = impatient ? launch->patience_ns : program->timeout_ns};
    const be_status status = time_child(launcher, launch, &child, error);
    if (child.hung && impatient)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "it hangs or is far behind, and was stopped; with --timeout it gets as long "
                       "as you say");
    const bool same_for_all = !program->lines && strcmp(words[0], program->words[0]) == 0 &&
                              !program->steps[BE_SETUP] && !program->steps[BE_PREPARE];
    return !child.died && same_for_all ? BE_INVALID : status;
}

static be_status run_command(be_launcher *launcher, be_launch *launch, be_error *error) {
    const be_program *program = launcher->program;
    char **words = be_words_of(program, &launch->setting);
    int input = 0;
    be_status status =
        words ? open_input(program, &launch->setting, &input, error) : BE_NO_MEMORY(error);
    if (status == BE_OK)
        status = time_words(launcher, launch, words, input, error);
    if (input > 0)
        close(input);
    be_words_free(words);
    return status;
}

be_status be_launch_run(be_launcher *launcher, be_launch *launch, be_error *error) {
    be_pause_with_parent();
    be_keeper prepared = {0}, cleaned = {0};
    be_status status = set_up(launcher, launch, error);
    if (status == BE_OK)
        status = run_step(launcher, launch, BE_PREPARE, &prepared, error);
    if (status == BE_OK)
        status = run_command(launcher, launch, error);
    be_error cause;
    if (run_step(launcher, launch, BE_CLEANUP, &cleaned, &cause) != BE_OK && status == BE_OK)
        status = BE_FAILED, *error = cause;
    be_keeper_end(&cleaned);
    be_keeper_end(&prepared);
    if (launch->interruption)
        raise(launch->interruption);
    return status;
}

/* The shell reads it from a file, since one argument can hold only 128 KiB. */
be_status be_launch_line(be_launcher *launcher, const char *line, be_error *error) {
    undo_setup(launcher);
    const int script = memfd_create("line", MFD_CLOEXEC);
    be_text name = be_textf("/proc/%d/fd/%d", (int)getpid(), script);
    const be_program *program = launcher->program;
    double limits = 1;
    for (be_step step = 0; step < BE_STEPS; step++)
        limits += program->steps[step] != NULL;
    be_child shell = {.command = (char *[]){(char[]){"/bin/sh"}, name.text, NULL},
                      .timeout_ns = limits * program->timeout_ns};
    be_launch launch = {0};
    const be_status status =
        dprintf(script, "%s\n", line) < 0
            ? BE_FAIL(error, BE_FAILED, "cannot write it to a file: %s", strerror(errno))
            : time_child(launcher, &launch, &shell, error);
    close(script);
    if (launch.interruption)
        raise(launch.interruption);
    /* The steps' output is mixed in here, and may match too. */
    return launch.unreadable ? BE_OK : status;
}
