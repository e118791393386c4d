#include "subjects/command/launch.h"

#include "base/clock.h"
#include "harness/process/child.h"
#include "subjects/command/variables.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static be_status set_up_preparation(void *context, void *reply, be_error *error) {
    (void)reply;
    return be_set_variables(&((const be_launch *)context)->setting, error);
}

static be_status set_up_command(void *context, void *reply, be_error *error) {
    const be_launch *launch = context;
    BE_TRY(set_up_preparation(context, reply, error));
    if (launch->surround)
        launch->surround(launch->context);
    return BE_OK;
}

static be_status run_child(be_child *child, be_error *error) {
    child->interruptible = true;
    const be_status status = be_child_run(child, error);
    if (child->interruption)
        raise(child->interruption);
    if (child->hung)
        return BE_FAIL(error, BE_FAILED, "it was stopped at the --timeout of %s",
                       be_format_ns(child->timeout_ns).text);
    return status;
}

static be_status prepare(be_launch *launch, be_error *error) {
    if (!launch->program->prepare)
        return BE_OK;
    char *line = be_fill_in(launch->program->prepare, &launch->setting);
    if (!line)
        return BE_NO_MEMORY(error);
    be_child child = {.body = set_up_preparation,
                      .context = launch,
                      .command = (char *[]){(char[]){"/bin/sh"}, (char[]){"-c"}, line, NULL},
                      .timeout_ns = launch->program->timeout_ns};
    const be_status status = run_child(&child, error);
    free(line);
    if (status == BE_OK)
        return BE_OK;
    be_error_prefix(error, "--prepare");
    return BE_FAILED;
}

/* Opened anew, so that no run moves another's place in it, or the user's. */
static be_status open_input(const be_launch *launch, int *file, be_error *error) {
    const be_program *program = launch->program;
    if (!program->input && !program->input_file)
        return BE_OK;
    char *name =
        be_fill_in(program->input_file ? be_textf("/proc/self/fd/%d", program->input_file).text
                                       : program->input,
                   &launch->setting);
    *file = name ? open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    const bool ready = *file >= 0 && lseek(*file, program->input_start, SEEK_SET) >= 0 &&
                       fcntl(*file, F_SETFL, 0) == 0;
    const be_status status = ready ? BE_OK
                                   : BE_FAIL(error, BE_FAILED, "--stdin: cannot read %s: %s",
                                             name ? name : "", strerror(errno));
    free(name);
    return status;
}

static be_status time_words(be_launch *launch, char *const *words, int input, be_error *error) {
    const be_program *program = launch->program;
    const bool impatient = launch->patience_ns > 0 && launch->patience_ns < program->timeout_ns;
    be_child child = {
        .body = set_up_command,
        .context = launch,
        .command = words,
        .input = input,
        .pipes = {.hear = launch->metric ? be_metric_hear : NULL, .listener = launch->metric},
        .timeout_ns = impatient ? launch->patience_ns : program->timeout_ns};
    const int64_t cpu_ns = be_children_cpu_ns();
    const be_status status = run_child(&child, error);
    launch->cpu_ns = (double)(be_children_cpu_ns() - cpu_ns);
    launch->figure = launch->elapsed_ns = child.elapsed_ns;
    launch->left_processes = child.left_processes;
    be_error unmatched;
    const be_status found =
        launch->metric ? be_metric_take(launch->metric, &child.pipes, &launch->figure, &unmatched)
                       : BE_OK;
    if (child.hung && impatient)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "it hangs or is far behind, and was stopped; with --timeout it gets as long "
                       "as you say");
    if (status != BE_OK)
        return !child.died && strcmp(words[0], program->words[0]) == 0 && !program->prepare
                   ? BE_INVALID
                   : BE_FAILED;
    if (found != BE_OK)
        *error = unmatched;
    else if (program->higher)
        launch->figure = BE_RATE_SCALE / launch->figure;
    return found;
}

be_status be_launch_run(be_launch *launch, be_error *error) {
    size_t count = 1;
    while (launch->program->words[count])
        count++;
    char *words[count + 1];
    int input = 0;
    be_status status = prepare(launch, error);
    words[count] = NULL;
    for (size_t i = 0; i < count; i++)
        if (!(words[i] = be_fill_in(launch->program->words[i], &launch->setting)))
            status = BE_NO_MEMORY(error);
    if (status == BE_OK)
        status = open_input(launch, &input, error);
    if (status == BE_OK)
        status = time_words(launch, words, input, error);
    if (input > 0)
        close(input);
    for (size_t i = 0; i < count; i++)
        free(words[i]);
    return status;
}
