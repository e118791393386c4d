#include "cli/measurer.h"
#include "grade/race.h"
#include "harness/process/child.h"
#include "subjects/workload/plugin.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static const cli_command *const commands[] = {
    &cli_experiments, &cli_sweep,   &cli_run,    &cli_audit, &cli_between, &cli_tune, &cli_advise,
    &cli_report,      &cli_compare, &cli_export, &cli_grade, &cli_machine, &cli_list};

static void print_overview(FILE *out) {
    fputs("breakeven measures from what size threads and the GPU pay on this machine.\n\n"
          "Usage: breakeven COMMAND [OPTIONS]\n\n",
          out);
    for (size_t i = 0; i < BE_COUNT(commands); i++)
        fprintf(out, "  %-24s %s\n",
                be_textf("%s %s", commands[i]->name, commands[i]->operands).text,
                commands[i]->summary);
    fputs("\n'breakeven COMMAND --help' lists a command's options, and --version the release.\n",
          out);
}

static be_status flush_output(be_status status, be_error *error) {
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == BE_OK)
        return BE_FAIL(error, BE_FAILED, "cannot write the output: %s", strerror(errno));
    return status;
}

typedef struct invocation {
    const cli_command *command;
    const cli_options *options;
    be_watch *watch;
} invocation;

static be_status invoke(void *context, void *reply, be_error *error) {
    (void)reply;
    const invocation *call = context;
    be_watch_start(call->watch, false);
    return flush_output(call->command->run(call->options, error), error);
}

/* A plug-in's code runs as soon as it is loaded, so the whole command moves into a child. */
static be_status run_guarded(const cli_command *command, const cli_options *options,
                             be_error *error) {
    be_path plugins = {""};
    for (size_t i = 0; command->takes_plugins && i < options->operand_count; i++)
        if (be_is_plugin(options->operands[i]))
            plugins =
                be_pathf("%s%s%s", plugins.text, *plugins.text ? " or " : "", options->operands[i]);
    if (!*plugins.text)
        return command->run(options, error);
    be_watch *watch =
        mmap(NULL, sizeof *watch, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (watch == MAP_FAILED)
        return BE_NO_MEMORY(error);
    be_child child = {.body = invoke,
                      .context = &(invocation){command, options, watch},
                      .interruptible = true,
                      .watch = watch,
                      .callback_ns = options->timeout_ns};
    const be_status status = be_child_run(&child, error);
    munmap(watch, sizeof *watch);
    if (child.interruption)
        raise(child.interruption);
    if (status != BE_OK)
        be_error_prefix(error, "plug-in %s", plugins.text);
    return status;
}

static be_status run_parsed(const cli_command *command, const cli_options *options,
                            be_error *error) {
    if (options->help) {
        printf("Usage: breakeven %s %s%s[OPTIONS]\n  %s\n\n", command->name, command->operands,
               *command->operands ? " " : "", command->summary);
        cli_print_options(command->bit);
        return BE_OK;
    }
    if (options->operand_count < command->least_operands)
        return BE_FAIL(error, BE_INVALID, "'%s' needs %s; see 'breakeven %s --help'", command->name,
                       command->operands, command->name);
    if (options->operand_count > command->most_operands)
        return BE_FAIL(error, BE_INVALID, "'%s' did not expect '%s'; see 'breakeven %s --help'",
                       command->name, options->operands[command->most_operands], command->name);
    return run_guarded(command, options, error);
}

static be_status run_command(const cli_command *command, int argc, char **argv, be_error *error) {
    char *typed[argc];
    memcpy(typed, argv, sizeof typed);
    cli_options options;
    be_status status = cli_parse(command->bit, argc, argv, typed, &options, error);
    if (status == BE_OK)
        status = cli_is_measurer() ? cli_measure(command, &options, error)
                                   : run_parsed(command, &options, error);
    json_decref(options.given);
    return status;
}

static be_status dispatch(int argc, char **argv, be_error *error) {
    if (argc < 2) {
        print_overview(stderr);
        return BE_FAIL(error, BE_INVALID, "name a command");
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_overview(stdout);
        return BE_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("breakeven " BE_VERSION " (%s CUDA)\n", be_gpu_calls() ? "with" : "without");
        return BE_OK;
    }
    for (size_t i = 0; i < BE_COUNT(commands); i++)
        if (strcmp(argv[1], commands[i]->name) == 0)
            return run_command(commands[i], argc - 1, argv + 1, error);
    return BE_FAIL(error, BE_INVALID, "'%s' is not a command; see 'breakeven --help'", argv[1]);
}

/* The next file to be opened would take a closed one's number, and get our messages. What takes it
 * instead is open the wrong way round, so that using it still fails. */
static void occupy_standard_files(void) {
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) < 0)
            open("/dev/null", file == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv) {
    if (argc == 6 && strcmp(argv[1], BE_RACE_COMMAND) == 0)
        return be_serve_race(argv + 2);
    occupy_standard_files();
    /* So that a message is written whole, among those of other processes. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    /* Numbers keep their points even if a plug-in sets the process's locale. */
    uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    /* A launcher may have ignored the first, and a file-size limit should be an error like a full
     * disk. */
    signal(SIGCHLD, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    be_error error;
    const be_status status = flush_output(dispatch(argc, argv, &error), &error);
    if (status == BE_OK)
        return 0;
    cli_say("%s", error.message);
    return status == BE_INVALID ? 2 : status == CLI_UNDECIDED ? 3 : 1;
}
