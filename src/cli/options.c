#include "cli/options.h"

#include "base/seed.h"
#include "base/shell.h"
#include "runtime/machine/placement.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>

static be_status take_size(const char *text, cli_options *options, be_error *error) {
    options->size_given = true;
    return be_parse_size(text, 0, BE_MAX_SIZE, &options->size, error);
}

static be_status take_sizes(const char *text, cli_options *options, be_error *error) {
    return be_parse_list(text, 1, BE_MAX_SIZE, BE_STEPS_SIZES, &options->sizes, error);
}

static be_status take_named_sizes(const char *text, cli_options *options, be_error *error) {
    const size_t length = strchr(text, '=') ? strcspn(text, "=") : 0;
    const be_text name = length ? be_textf("%.*s", (int)length, text) : be_textf(BE_SIZE_KNOB);
    if (length && (length > 30 || !islower((unsigned char)*text) ||
                   strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_") < length))
        return BE_FAIL(error, BE_INVALID,
                       "a size's name has lower-case letters, digits and _, as in m=1:4k");
    if (options->size_count == 2 || strcmp(name.text, options->size_names[0].text) == 0)
        return BE_FAIL(error, BE_INVALID,
                       "give one list, or two with different names: --sizes m=1:4k --sizes n=1:4k");
    options->size_names[options->size_count] = name;
    return be_parse_list(text + length + (length > 0), 1, BE_MAX_SIZE, BE_STEPS_SIZES,
                         options->size_count++ ? &options->second_sizes : &options->sizes, error);
}

static be_status take_executors(const char *text, cli_options *options, be_error *error) {
    be_selection *selection = &options->selection;
    selection->executor_count = 0;
    do {
        text += strspn(text, " ");
        const size_t length = strcspn(text, ",");
        const be_executor *executor;
        BE_TRY(be_executor_parse(be_textf("%.*s", (int)length, text).text, &executor, error));
        if (selection->executor_count == BE_MAX_CHOSEN)
            return BE_FAIL(error, BE_INVALID, "name at most %d", BE_MAX_CHOSEN);
        selection->executors[selection->executor_count++] = executor;
        text += length;
    } while (*text++);
    return BE_OK;
}

static be_status take_threads(const char *text, cli_options *options, be_error *error) {
    return be_parse_list(text, 1, BE_POOL_MAX_THREADS, BE_STEPS_DOUBLING,
                         &options->selection.threads, error);
}

static be_status take_streams(const char *text, cli_options *options, be_error *error) {
    return be_parse_list(text, 1, BE_MAX_STREAMS, BE_STEPS_DOUBLING, &options->selection.streams,
                         error);
}

static be_status take_chunk(const char *text, cli_options *options, be_error *error) {
    return be_parse_size(text, 1, BE_MAX_SIZE, &options->selection.chunk, error);
}

static be_status take_memory(const char *text, cli_options *options, be_error *error) {
    options->selection.memory = text;
    return be_parse_word(text, be_memory_names, BE_MEMORY_KINDS, &(unsigned){0}, error);
}

static be_status take_callers(const char *text, cli_options *options, be_error *error) {
    BE_TRY(be_parse_list(text, 1, BE_MOST_CALLERS, BE_STEPS_DOUBLING, &options->callers, error));
    options->pattern.callers = options->selection.callers = (unsigned)options->callers.values[0];
    if (options->callers.count > 1 && options->command & (CLI_RUN | CLI_EXPORT))
        return BE_FAIL(error, BE_INVALID,
                       "give one count; 'sweep', 'tune' and 'advise' take lists");
    return options->callers.count <= CLI_MOST_COUNTS
               ? BE_OK
               : BE_FAIL(error, BE_INVALID, "give at most %d counts", CLI_MOST_COUNTS);
}

static be_status take_wait(const char *text, cli_options *options, be_error *error) {
    options->selection.wait = text;
    return be_parse_word(text, be_wait_names, BE_WAITS, &(unsigned){0}, error);
}

static be_status take_launch(const char *text, cli_options *options, be_error *error) {
    options->selection.launch = text;
    return be_parse_word(text, be_launch_names, BE_LAUNCHINGS, &(unsigned){0}, error);
}

static be_status take_pin(const char *text, cli_options *options, be_error *error) {
    return be_parse_word(text, be_pin_names, BE_COUNT(be_pin_names), &options->selection.pin,
                         error);
}

static be_status take_isa(const char *text, cli_options *options, be_error *error) {
    options->isa_given = true;
    return be_parse_word(text, be_isa_names, BE_COUNT(be_isa_names), &options->isa, error);
}

static be_status take_param(const char *text, cli_options *options, be_error *error) {
    if (!strchr(text, '='))
        return BE_FAIL(error, BE_INVALID, "write '%s' as KEY=VALUE", text);
    if (options->setting_count == CLI_MAX_SETTINGS)
        return BE_FAIL(error, BE_INVALID, "give at most %d", CLI_MAX_SETTINGS);
    options->settings[options->setting_count++] = text;
    return BE_OK;
}

static be_status take_knob(const char *text, cli_options *options, be_error *error) {
    if (options->knob_count == BE_MOST_KNOBS)
        return BE_FAIL(error, BE_INVALID, "give at most %d knobs and variables", BE_MOST_KNOBS);
    options->knobs[options->knob_count++].setting = text;
    return BE_OK;
}

static be_status take_env(const char *text, cli_options *options, be_error *error) {
    BE_TRY(take_knob(text, options, error));
    options->knobs[options->knob_count - 1].env = true;
    return BE_OK;
}

static be_status take_where(const char *text, cli_options *options, be_error *error) {
    if (options->condition_count == CLI_MOST_CONDITIONS)
        return BE_FAIL(error, BE_INVALID, "give at most %d, or join them with &&",
                       CLI_MOST_CONDITIONS);
    options->conditions[options->condition_count++] = text;
    return BE_OK;
}

static be_status take_ok_status(const char *text, cli_options *options, be_error *error) {
    if (strchr(text, ':'))
        return BE_FAIL(error, BE_INVALID, "name each status, as in 0,1");
    return be_parse_list(text, 0, 255, BE_STEPS_DOUBLING, &options->ok_statuses, error);
}

static be_status take_seed(const char *text, cli_options *options, be_error *error) {
    if (strcmp(text, "random") != 0)
        return be_parse_size(text, 0, BE_MAX_SIZE, &options->seed, error);
    options->seed_drawn = true;
    return be_draw_seed(&options->seed, error);
}

static be_status take_device(const char *text, cli_options *options, be_error *error) {
    return be_parse_size(text, 0, 1023, &options->device, error);
}

static be_status parse_positive_time(const char *text, double *ns, be_error *error) {
    BE_TRY(be_parse_duration(text, ns, error));
    return *ns > 0 ? BE_OK : BE_FAIL(error, BE_INVALID, "it must be more than zero");
}

static be_status take_budget(const char *text, cli_options *options, be_error *error) {
    return parse_positive_time(text, &options->budget_ns, error);
}

static be_status take_timeout(const char *text, cli_options *options, be_error *error) {
    return parse_positive_time(text, &options->timeout_ns, error);
}

static be_status take_gap(const char *text, cli_options *options, be_error *error) {
    BE_TRY(be_parse_duration(text, &options->pattern.gap_ns, error));
    return options->pattern.gap_ns <= 10e9
               ? BE_OK
               : BE_FAIL(error, BE_INVALID, "the limit is 10s; write a unit, as in 1ms");
}

static be_status take_cache(const char *text, cli_options *options, be_error *error) {
    options->cache_given = true;
    return be_parse_word(text, be_cache_names, BE_CACHE_STATES, &options->pattern.cache, error);
}

static be_status take_calls(const char *text, cli_options *options, be_error *error) {
    return be_parse_size(text, 1, BE_MAX_SIZE, &options->calls, error);
}

static be_status parse_amount(const char *text, double least, double *amount, be_error *error) {
    char *end;
    *amount = strtod(text, &end);
    if (*end || !(*amount >= least && *amount <= 1e12))
        return BE_FAIL(error, BE_INVALID, "'%s' is not a number from %g to 1e12", text, least);
    return BE_OK;
}

static be_status take_item_ns(const char *text, cli_options *options, be_error *error) {
    return parse_amount(text, 1e-6, &options->item_ns, error);
}

static be_status take_item_bytes(const char *text, cli_options *options, be_error *error) {
    return parse_amount(text, 0, &options->item_bytes, error);
}

static be_status take_tolerance(const char *text, cli_options *options, be_error *error) {
    return parse_amount(text, 0, &options->tolerance, error);
}

static be_status take_fail_above(const char *text, cli_options *options, be_error *error) {
    char *end;
    options->fail_above = strtod(text, &end) / 100;
    if (strcmp(end + strspn(end, " "), "%") != 0 ||
        !(options->fail_above > 0 && options->fail_above < 1e6))
        return BE_FAIL(error, BE_INVALID, "'%s' is not a percentage above zero; write it like 20%%",
                       text);
    return BE_OK;
}

enum {
    ONE = CLI_RUN | CLI_SWEEP,
    ANY_TUNE = CLI_TUNE | CLI_TUNE_PROGRAM,
    RUNS_COMMANDS = CLI_TUNE_PROGRAM | CLI_BETWEEN,
    MEASURE = ONE | CLI_EXPERIMENTS | CLI_TUNE,
    READ = CLI_ADVISE | CLI_EXPORT, /* they choose among a profile's entries */
    EVERY = -1,
    FIRST_CODE = 256 /* getopt's code for the first row */
};

/* A row has `take`, or else it sets the bool or the text at `field`. */
typedef struct option_row {
    const char *name, *argument;
    int commands;
    be_status (*take)(const char *text, cli_options *options, be_error *error);
    size_t field;
    const char *help;
} option_row;

#define FIELD(name) NULL, offsetof(cli_options, name)

static const option_row rows[] = {
    {"size", "N", CLI_RUN, take_size, 0, "items, such as 64k, 1e8 or 1Mi (default: see 'list')"},
    {"size", "N", CLI_ADVISE, take_size, 0, "items in each call"},
    {"sizes", "LIST", CLI_SWEEP | ANY_TUNE, take_sizes, 0,
     "such as 1k,64k, or 1:100M in steps of 1, 2, 5"},
    {"sizes", "LIST", CLI_BETWEEN, take_named_sizes, 0,
     "such as 10:1M; for two sizes, twice: m=1:4k and n=1:4k"},
    {"expect", "A,N,B", CLI_BETWEEN, FIELD(expect),
     "test a threshold: use A below size N, and B from there on"},
    {"fail-above", "X%", CLI_BETWEEN, take_fail_above, 0,
     "exit 1 if following that costs more (default: 20%)"},
    {"python", "PROGRAM", CLI_BETWEEN, FIELD(python),
     "the interpreter for a file (default: python3)"},
    {"cache", "STATE", CLI_BETWEEN, take_cache, 0,
     "fresh gives each call new input (default); warm reuses one"},
    {"tolerance", "X", CLI_BETWEEN, take_tolerance, 0,
     "the share by which answers may differ (default: by their type)"},
    {"no-check", NULL, CLI_BETWEEN, FIELD(no_check), "do not compare the answers"},
    {"threads", "LIST", CLI_BETWEEN, take_threads, 0,
     "race each alternative with these thread counts"},
    {"timeout", "TIME", CLI_BETWEEN, take_timeout, 0,
     "for one call or run (default: by its earlier ones)"},
    {"try", NULL, CLI_AUDIT, FIELD(tries), "also race the remedies that need no rebuild"},
    {"timeout", "TIME", CLI_AUDIT, take_timeout, 0, "for one run (default: 1h)"},
    {"input", "FILE", MEASURE, FIELD(input), "your own data for the workload; - is standard input"},
    {"column", "NAME|N", MEASURE, FIELD(column), "only this column of the input; the first is 1"},
    {"output", "FILE", CLI_RUN, FIELD(output), "write the answer: numbers, or a .png or .pgm"},
    {"executor", "NAME", CLI_RUN, take_executors, 0, "see 'list' (default: serial)"},
    {"executors", "LIST", CLI_SWEEP, take_executors, 0, "to race against serial (default: all)"},
    {"threads", "N", CLI_RUN, take_threads, 0, "thread count (default: every usable CPU)"},
    {"threads", "LIST", CLI_SWEEP | ANY_TUNE, take_threads, 0, "such as 2,6, or 2:16 in doublings"},
    {"streams", "N", CLI_RUN, take_streams, 0,
     "CUDA streams, 1 to 32 (default: 1, or 4 beside threads)"},
    {"streams", "LIST", CLI_SWEEP, take_streams, 0, "CUDA streams, 1 to 32 (default: 1,4)"},
    {"streams", "LIST", ANY_TUNE, take_streams, 0,
     "CUDA streams, or values for a command's {streams}"},
    {"memory", "KIND", ONE, take_memory, 0,
     "pinned (default), pageable, or pageable-plain (not staged)"},
    {"memory", "KIND", CLI_TUNE | CLI_ADVISE, take_memory, 0,
     "pageable rules out pinning the data"},
    {"chunk", "N", ONE, take_chunk, 0, "items that a thread draws, or a stream takes, at once"},
    {"launch", "HOW", ONE, take_launch, 0, "on the GPU: default, plain or graph"},
    {"wait", "HOW", ONE, take_wait, 0,
     "for the GPU: spin, yield or sleep; in a pool: spin, sleep or join"},
    {"callers", "N", CLI_RUN | CLI_EXPORT, take_callers, 0,
     "host threads that call at once, each on its own data"},
    {"callers", "LIST", CLI_SWEEP | CLI_TUNE | CLI_ADVISE, take_callers, 0,
     "host threads that call at once, such as 1,4,16"},
    {"gap", "TIME", ONE | CLI_TUNE | READ, take_gap, 0, "idle time before each call, such as 1ms"},
    {"cache", "STATE", CLI_RUN | CLI_EXPORT, take_cache, 0,
     "warm (default), fresh (just written, then read) or cold"},
    {"cache", "STATE", CLI_SWEEP | CLI_EXPERIMENTS | CLI_TUNE | CLI_ADVISE, take_cache, 0,
     "warm, fresh or cold (default: warm and fresh side by side)"},
    {"pin", "HOW", ONE | CLI_EXPERIMENTS, take_pin, 0, "compact (default), scatter or none"},
    {"param", "KEY=VALUE", MEASURE | READ, take_param, 0, "a workload's parameter; see 'list'"},
    {"seed", "N|random", MEASURE | ANY_TUNE | CLI_BETWEEN, take_seed, 0,
     "for the data and the order of rounds (default: 1)"},
    {"isa", "NAME", MEASURE, take_isa, 0, "portable, avx2 or avx512 (default: the CPU's widest)"},
    {"quick", NULL, CLI_EXPERIMENTS, FIELD(quick), "fewer and smaller sizes, in about 30 s"},
    {"quick", NULL, ANY_TUNE, FIELD(quick), "measure for about a quarter as long"},
    {"check", NULL, CLI_TUNE, FIELD(check),
     "test how much slower than the best the profile's picks are"},
    {"fail-above", "X%", CLI_TUNE, take_fail_above, 0,
     "with --check: exit 1 if the picks are slower by more"},
    {"timeout", "TIME", ANY_TUNE, take_timeout, 0,
     "for a command's run (default: 1h), or a plug-in's call (60s)"},
    {"timeout", "TIME", ONE | CLI_EXPERIMENTS, take_timeout, 0,
     "for each call of a plug-in's code (default: 60s)"},
    {"knob", "NAME=LIST", RUNS_COMMANDS, take_knob, 0,
     "values for {NAME} in the command, such as tile=16,32 or 8:256"},
    {"env", "NAME=LIST", RUNS_COMMANDS, take_env, 0,
     "values for a variable; in a value, write \\, and \\: for , and :"},
    {"where", "EXPR", RUNS_COMMANDS, take_where, 0,
     "try only the combinations that meet this, such as 'a*b <= 256'"},
    {"metric", "REGEX", RUNS_COMMANDS, FIELD(metric),
     "judge it by the last match in its output, not by the clock"},
    {"higher", NULL, RUNS_COMMANDS, FIELD(higher), "a higher metric is better"},
    {"same-output", NULL, RUNS_COMMANDS, FIELD(same_output),
     "only a setting that prints what the first one prints can win"},
    {"ok-status", "LIST", RUNS_COMMANDS | CLI_AUDIT, take_ok_status, 0,
     "the exit statuses that are no failure (default: 0)"},
    {"setup", "COMMAND", RUNS_COMMANDS, FIELD(setup),
     "a shell runs this before a setting's runs, such as a build"},
    {"prepare", "COMMAND", RUNS_COMMANDS | CLI_AUDIT, FIELD(prepare),
     "a shell runs this before each run, off the clock"},
    {"cleanup", "COMMAND", RUNS_COMMANDS | CLI_AUDIT, FIELD(cleanup),
     "a shell runs this after each run, off the clock"},
    {"stdin", "FILE", RUNS_COMMANDS | CLI_AUDIT, FIELD(standard_input),
     "each run's standard input; - repeats breakeven's own"},
    {"regions", NULL, CLI_TUNE_PROGRAM, FIELD(regions), "also time each of its OpenMP regions"},
    {"resume", NULL, CLI_TUNE_PROGRAM, FIELD(resume), "go on with a tuning that was cut short"},
    {"calls", "K", CLI_ADVISE, take_calls, 0, "count one-off costs, over this many calls"},
    {"resident", NULL, CLI_ADVISE, FIELD(resident), "the data is on the GPU already"},
    {"ns-per-item", "X", CLI_ADVISE, take_item_ns, 0, "instead of a workload: one thread's time"},
    {"bytes-per-item", "X", CLI_ADVISE, take_item_bytes, 0,
     "and the bytes that it reads and writes"},
    {"profile", "FILE", MEASURE | CLI_ADVISE, FIELD(profile),
     "what tuning found (default: this machine's, in ~/.cache/breakeven)"},
    {"format", "NAME", CLI_EXPORT, FIELD(format),
     "csv or gbench for results; c for a profile; c or python for 'between'"},
    {"format", "NAME", CLI_REPORT, FIELD(format), "also draw every plot as pdf or png"},
    {"slides", NULL, CLI_REPORT, FIELD(slides), "with text that is large enough for a slide"},
    {"executors", "LIST", CLI_REPORT, take_executors, 0, "the curves to draw beside serial"},
    {"all", NULL, CLI_REPORT, FIELD(in_full), "print every finding, and not the summary"},
    {"samples", NULL, CLI_EXPORT, FIELD(samples),
     "csv: a row for each sample, not each measurement"},
    {"fail-above", "X%", CLI_COMPARE, take_fail_above, 0,
     "exit 1 if a time has clearly grown by more"},
    {"out", "DIR", CLI_COMPARE, FIELD(out),
     "for plots and the report (default: plots/local/compare)"},
    {"allow-noise", NULL,
     ANY_TUNE | CLI_BETWEEN | CLI_AUDIT | CLI_EXPERIMENTS | CLI_SWEEP | CLI_REPORT | CLI_EXPORT |
         CLI_COMPARE,
     FIELD(allow_noise), "trust what was measured on a disturbed machine"},
    {"resume", NULL, CLI_EXPERIMENTS | CLI_SWEEP, FIELD(resume),
     "measure only what the run in the folder still lacks"},
    {"out", "DIR", ANY_TUNE, FIELD(out),
     "for plots (default: plots/local/tune-WORKLOAD or tune-command)"},
    {"budget", "TIME", MEASURE | ANY_TUNE | CLI_BETWEEN | CLI_AUDIT, take_budget, 0,
     "how long to measure, such as 90s or 500ms"},
    {"resume", NULL, CLI_BETWEEN, FIELD(resume), "go on with a run that was cut short"},
    {"out", "DIR", CLI_BETWEEN, FIELD(out), "for results and plots (default: plots/local/between)"},
    {"out", "DIR", CLI_AUDIT, FIELD(out),
     "for results, plots and the trace (default: plots/local/audit)"},
    {"out", "DIR", CLI_EXPERIMENTS, FIELD(out), "for results and plots (default: plots/local)"},
    {"out", "DIR", CLI_SWEEP, FIELD(out), "also write results, plots and a report there"},
    {"rubric", "FILE", CLI_GRADE, FIELD(rubric),
     "the checks and their points (default: the assignment's rubric.txt)"},
    {"budget", "TIME", CLI_GRADE, take_budget, 0, "for each stage that is timed (default: 3s)"},
    {"out", "DIR", CLI_GRADE, FIELD(out), "for the grades, logs and plots (default: grades)"},
    {"device", "N", MEASURE | READ | CLI_MACHINE, take_device, 0, "which GPU (default: 0)"},
    {"no-gpu", NULL, MEASURE | CLI_MACHINE | CLI_BETWEEN, FIELD(no_gpu), "leave the GPU alone"},
    {"json", NULL, EVERY & ~CLI_EXPORT, FIELD(json), "print JSON"},
    {"help", NULL, EVERY, FIELD(help), "print this help"},
};

/* Those whose commands, among these, are exactly the wanted ones. */
static void print_rows(unsigned among, unsigned wanted) {
    for (const option_row *row = rows; row < rows + BE_COUNT(rows); row++)
        if (((unsigned)row->commands & among) == wanted)
            printf("  --%-17s %s\n",
                   be_textf("%s %s", row->name, row->argument ? row->argument : "").text,
                   row->help);
}

void cli_print_options(unsigned command) {
    if (command != CLI_TUNE) {
        print_rows(command, command);
        return;
    }
    print_rows(ANY_TUNE, ANY_TUNE);
    puts("\nFor workloads: breakeven tune [WORKLOAD...] [OPTIONS]");
    print_rows(ANY_TUNE, CLI_TUNE);
    puts("\nFor a command: breakeven tune [OPTIONS] -- COMMAND...");
    print_rows(ANY_TUNE, CLI_TUNE_PROGRAM);
}

/* The seed is recorded by itself, since it may have been drawn. */
static void remember(const char *name, const char *text, cli_options *options) {
    if (strstr(" out json resume seed ", be_textf(" %s ", name).text))
        return;
    const be_text key = be_textf("%s%s", strcmp(name, "subject") == 0 ? "" : "--", name);
    const char *before = be_json_string_at(options->given, key.text);
    char *exact = be_printable_line(text);
    json_object_set_new(options->given, key.text,
                        json_sprintf("%s%s%s", before, *before ? " " : "", exact ? exact : ""));
    free(exact);
}

static be_status apply(const option_row *row, const char *text, cli_options *options,
                       be_error *error) {
    if (!((unsigned)row->commands & options->command) && !options->program)
        return BE_FAIL(error, BE_INVALID, "--%s is for a command, which goes after --", row->name);
    remember(row->name, row->argument ? text : "given", options);
    be_status status = BE_OK;
    if (!row->argument)
        *(bool *)((char *)options + row->field) = true;
    else if (!*text)
        status = BE_FAIL(error, BE_INVALID, "the value is empty");
    else if (row->take)
        status = row->take(text, options, error);
    else
        memcpy((char *)options + row->field, &text, sizeof text);
    if (status != BE_OK)
        be_error_prefix(error, "--%s", row->name);
    return status;
}

/* getopt also takes abbreviations, which the next new option would break. */
static bool is_spelled_out(const char *word, const option_row *row) {
    return strcspn(word + 2, "=") == strlen(row->name);
}

static be_status reject(const char *word, const char *command, be_error *error) {
    return BE_FAIL(error, BE_INVALID, "'%s' has no option %s; see 'breakeven %s --help'", command,
                   word, command);
}

be_status cli_parse(unsigned command, int argc, char **argv, char **typed, cli_options *options,
                    be_error *error) {
    *options = (cli_options){.command = command,
                             .argc = argc,
                             .argv = typed,
                             .seed = 1,
                             .tolerance = -1,
                             .given = json_object()};
    for (int i = 1; command & (CLI_TUNE | CLI_BETWEEN | CLI_AUDIT) && i < argc; i++) {
        if (strcmp(argv[i], "--") == 0) {
            options->program = argv + i + 1;
            argc = i;
        }
    }
    struct option known[BE_COUNT(rows) + 1] = {0}, *next = known;
    for (size_t i = 0; i < BE_COUNT(rows); i++)
        if ((unsigned)rows[i].commands & (command == CLI_TUNE ? ANY_TUNE : command))
            *next++ = (struct option){.name = rows[i].name,
                                      .has_arg = rows[i].argument ? required_argument : no_argument,
                                      .val = FIRST_CODE + (int)i};
    for (int code; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        const char *word = argv[optind - 1 - (optarg && optarg == argv[optind - 1])];
        if (code == 'h')
            options->help = true;
        else if (code == ':' && is_spelled_out(word, &rows[optopt - FIRST_CODE]))
            return BE_FAIL(error, BE_INVALID, "%s needs a value", word);
        else if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return reject(be_textf("-%c", optopt).text, argv[0], error);
        else if (code < FIRST_CODE || !is_spelled_out(word, &rows[code - FIRST_CODE]))
            return reject(word, argv[0], error);
        else
            BE_TRY(apply(&rows[code - FIRST_CODE], optarg, options, error));
    }
    options->selection.tuned = command == CLI_TUNE;
    options->operands = argv + optind;
    options->operand_count = (size_t)(argc - optind);
    remember("subject", argv[0], options);
    for (size_t i = 0; command & (MEASURE | CLI_BETWEEN) && i < options->operand_count; i++)
        remember("subject", options->operands[i], options);
    return BE_OK;
}
