#include "grade/grader.h"

#include "grade/assets.h"
#include "grade/race.h"
#include "harness/process/child.h"
#include "records/between.h"
#include "stats/duels.h"

#include <ctype.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <unistd.h>
#include <xxhash.h>

enum { MOST_WORDS = 24, LONGEST_SOURCE = 1 << 20, LONGEST_LOG = 1 << 16 };

static const double timeout_ns = 60e9;

#define WRAP "-Wl,--wrap=pthread_create,--wrap=pthread_mutex_lock,--wrap=pthread_cond_wait"
#define SANITIZE "-fsanitize=thread"

/* One stage of one hand-in. */
typedef struct attempt {
    const be_grader *grader;
    be_path source,
        base; /* the latter, with an ending, names its log and the folder of its plots */
    FILE *log;
    be_pipes said; /* by the last command */
} attempt;

static be_path tool(const be_grader *grader, const char *name) {
    return be_pathf("%s/%s", grader->tools.text, name);
}

static void keep_in_log(void *log, int pipe, const char *bytes, size_t count) {
    if (log && pipe == BE_STDERR && ftell(log) < LONGEST_LOG)
        fwrite(bytes, 1, count, log);
}

/* ThreadSanitizer's fixed address map clashes with newer kernels' randomisation. */
static be_status prepare(void *context, void *reply, be_error *error) {
    (void)context, (void)reply, (void)error;
    personality(ADDR_NO_RANDOMIZE);
    setenv("TSAN_OPTIONS", "halt_on_error=1", 1);
    return BE_OK;
}

static be_status run(attempt *a, const char *const *words, be_error *error) {
    be_child child = {.body = prepare,
                      .command = (char *const *)words,
                      .pipes = {.hear = keep_in_log, .listener = a->log},
                      .timeout_ns = timeout_ns + 2 * a->grader->budget_ns,
                      .interruptible = true};
    const be_status status = be_child_run(&child, error);
    if (child.interruption) {
        be_grader_close(a->grader);
        raise(child.interruption);
    }
    a->said = child.pipes;
    return status;
}

/* Our own pool.h comes first, so that a changed copy has no effect. */
static be_status compile(attempt *a, const char *source, const char *output,
                         const char *const *more, be_error *error) {
    const be_path header = tool(a->grader, "pool.h"), path = tool(a->grader, output);
    const char *words[MOST_WORDS] = {"cc",
                                     "-O2",
                                     "-g",
                                     "-D_GNU_SOURCE",
                                     "-pthread",
                                     "-Wfatal-errors",
                                     "-fno-diagnostics-show-caret",
                                     "-I",
                                     a->grader->tools.text,
                                     "-include",
                                     header.text,
                                     "-o",
                                     path.text,
                                     source};
    size_t count = 0;
    while (words[count])
        count++;
    while (*more)
        words[count++] = *more++;
    words[count] = "-lm";
    if (run(a, words, error) == BE_OK)
        return BE_OK;
    const be_text said = be_pipes_said(&a->said, BE_STDERR, true);
    return *said.text ? BE_FAIL(error, BE_FAILED, "it does not build: %s", said.text) : BE_FAILED;
}

static be_status run_checker(attempt *a, const char *program, be_check check, be_error *error) {
    const be_status status =
        run(a,
            (const char *[]){tool(a->grader, program).text, be_check_names[check],
                             be_textf("%u", a->grader->threads).text, NULL},
            error);
    const be_text last = be_pipes_said(&a->said, BE_STDERR, false);
    if (status == BE_OK)
        return strcmp(last.text, "passed") == 0
                   ? BE_OK
                   : BE_FAIL(error, BE_FAILED, "it ends the program itself");
    if (strstr(a->said.tails[BE_STDERR].text, "====="))
        return BE_FAIL(error, BE_FAILED, "ThreadSanitizer reports a race or a misuse; see the log");
    return strstr(error->message, "exit status 1:") ? BE_FAIL(error, BE_FAILED, "%s", last.text)
                                                    : BE_FAILED;
}

/* Leaves the duel as it is if the size was not reached. Its measurements do not outlive this. */
static be_status race(attempt *a, const be_criterion *criterion, const char *smaller_sizes,
                      const char *out, be_duel *duel, be_error *error) {
    const be_grader *grader = a->grader;
    const bool uneven = criterion->stage == BE_POOL_STAGES - 1;
    const be_path self = be_pathf("/proc/%d/exe", (int)getpid());
    const be_text sizes = be_textf("%s%llu", smaller_sizes, (unsigned long long)criterion->size),
                  budget = be_textf("%.0fms", grader->budget_ns / 1e6);
    // clang-format off
    BE_TRY(run(a, (const char *[]){
        self.text, "between", "--sizes", sizes.text, "--budget", budget.text, "--cache", "warm",
        "--timeout", "10s", "--out", out, "--",
        self.text, BE_RACE_COMMAND, tool(grader, "yours.so").text,
        tool(grader, uneven ? "dynamic.so" : "static.so").text,
        be_textf("%u", grader->threads).text, uneven ? "uneven" : "even", NULL}, error));
    // clang-format on
    be_results results;
    const be_status status = be_results_load(&results, out, error);
    if (status == BE_OK && results.count) {
        const be_study *study = results.studies;
        const be_measurement *yours = be_measured_at(study, BE_RACE_YOURS, criterion->size),
                             *ours = be_measured_at(study, BE_RACE_REFERENCE, criterion->size);
        *duel = yours && ours ? be_duel_of(ours, yours) : *duel;
    }
    be_results_free(&results);
    return status;
}

/* On a busy machine, the budget can run out before the size that gives the points. */
static be_status time_against_ours(attempt *a, const be_criterion *criterion, be_duel *duel,
                                   be_error *error) {
    BE_TRY(
        compile(a, a->source.text, "yours.so", (const char *[]){"-shared", "-fPIC", NULL}, error));
    BE_TRY(race(a, criterion, "10,100,1k,10k,100k,", a->base.text, duel, error));
    if (!(duel->ratio.median > 0))
        BE_TRY(race(a, criterion, "", tool(a->grader, "race").text, duel, error));
    return duel->ratio.median > 0
               ? BE_OK
               : BE_FAIL(error, BE_FAILED, "it was too slow to be timed at that size");
}

static be_status judge(attempt *a, const be_criterion *criterion, be_mark_given *mark,
                       be_error *error) {
    double percent;
    be_duel duel = {0};
    switch (criterion->check) {
    case BE_CHECK_ITEMS:
        return BE_OK;
    case BE_CHECK_RACES:
        BE_TRY(compile(a, a->source.text, "sanitized",
                       (const char *[]){tool(a->grader, "sanitized.o").text, WRAP, SANITIZE, NULL},
                       error));
        return run_checker(a, "sanitized", BE_CHECK_ITEMS, error);
    case BE_CHECK_IDLE:
        BE_TRY(run_checker(a, "checker", BE_CHECK_IDLE, error));
        percent = strtod(be_pipes_said(&a->said, BE_STDOUT, false).text, NULL);
        mark->note = be_textf("it uses %.0f%% of a CPU between calls", percent);
        return percent <= criterion->limit ? BE_OK
                                           : BE_FAIL(error, BE_FAILED, "%s", mark->note.text);
    case BE_CHECK_SPEED:
        BE_TRY(time_against_ours(a, criterion, &duel, error));
        mark->has_plot = true;
        mark->points *= fmin(1, criterion->limit / duel.ratio.median);
        mark->note = be_textf("%s× the time of breakeven's pool at %s items%s",
                              be_format_number(duel.ratio.median).text,
                              be_format_count((double)criterion->size).text,
                              duel.disturbed ? "; rough, as the machine was disturbed" : "");
        return BE_OK;
    default:
        return run_checker(a, "checker", criterion->check, error);
    }
}

static uint64_t digest_of(const char *path) {
    FILE *file = fopen(path, "re");
    uint64_t digest = 0;
    for (int byte, count = 0; file && count < LONGEST_SOURCE && (byte = fgetc(file)) != EOF;
         count++)
        digest = isspace(byte) ? digest : XXH3_64bits_withSeed(&byte, sizeof byte, digest);
    if (file)
        fclose(file);
    return digest;
}

/* Every other check means something only for a pool that runs its items. */
static be_status check_items(attempt *a, be_error *error) {
    if (access(a->source.text, R_OK) != 0)
        return BE_FAIL(error, BE_FAILED, "there is no %s", basename(a->source.text));
    BE_TRY(compile(a, a->source.text, "checker",
                   (const char *[]){tool(a->grader, "checker.o").text, WRAP, NULL}, error));
    return run_checker(a, "checker", BE_CHECK_ITEMS, error);
}

static void grade_stage(attempt *a, unsigned stage, be_marks *marks) {
    const be_rubric *rubric = a->grader->rubric;
    be_error cause;
    bool first = true, works = false;
    for (size_t i = 0; i < rubric->count; i++) {
        be_mark_given *mark = &marks->at[i];
        if (rubric->at[i].stage != stage)
            continue;
        works = first ? check_items(a, &cause) == BE_OK : works;
        *mark = (be_mark_given){.points = rubric->at[i].points};
        if (!works || judge(a, &rubric->at[i], mark, &cause) != BE_OK)
            *mark = (be_mark_given){
                .note = be_textf("%s", works || first ? cause.message : "not checked")};
        first = false;
    }
    marks->sources[stage] = works ? digest_of(a->source.text) : 0;
}

be_status be_grade(const be_grader *grader, be_marks *marks, be_error *error) {
    const be_path folder = be_pathf("%s/%s", grader->out, marks->folder.text);
    BE_TRY(be_make_folder(folder.text, error));
    for (unsigned stage = 0; stage < BE_POOL_STAGES; stage++) {
        /* A name that starts with a dash or an @ must not pass for an option. */
        attempt a = {.grader = grader,
                     .source = be_pathf("%s%s/%s.c", *marks->name == '/' ? "" : "./", marks->name,
                                        be_stage_files[stage]),
                     .base = be_pathf("%s/%s", folder.text, be_stage_files[stage])};
        be_draft log;
        BE_TRY(be_draft_open(&log, be_pathf("%s.log", a.base.text).text, error));
        a.log = log.stream;
        grade_stage(&a, stage, marks);
        BE_TRY(be_draft_publish(&log, error));
    }
    return BE_OK;
}

static be_status write_tool(const be_grader *grader, const char *name, const char *text,
                            be_error *error) {
    be_draft file;
    BE_TRY(be_draft_open(&file, tool(grader, name).text, error));
    fputs(text, file.stream);
    return be_draft_publish(&file, error);
}

static bool has_check(const be_rubric *rubric, be_check check) {
    for (size_t i = 0; i < rubric->count; i++)
        if (rubric->at[i].check == check)
            return true;
    return false;
}

static be_status build_tools(const be_grader *grader, be_error *error) {
    attempt a = {.grader = grader};
    const be_path checker = tool(grader, "checker.c"), openmp = tool(grader, "openmp.c"),
                  empty = tool(grader, "empty.c");
    BE_TRY(write_tool(grader, "pool.h", be_pool_h, error));
    BE_TRY(write_tool(grader, "checker.c", be_checker_c, error));
    BE_TRY(write_tool(grader, "openmp.c", be_openmp_c, error));
    BE_TRY(write_tool(grader, "empty.c", "int main(void) { return 0; }\n", error));
    BE_TRY(compile(&a, checker.text, "checker.o", (const char *[]){"-c", NULL}, error));
    if (has_check(grader->rubric, BE_CHECK_RACES)) {
        BE_TRY(compile(&a, checker.text, "sanitized.o", (const char *[]){"-c", SANITIZE, NULL},
                       error));
        BE_TRY(compile(&a, empty.text, "sanitized", (const char *[]){SANITIZE, NULL}, error));
        BE_TRY(run(&a, (const char *[]){tool(grader, "sanitized").text, NULL}, error));
    }
    if (!has_check(grader->rubric, BE_CHECK_SPEED))
        return BE_OK;
    BE_TRY(compile(&a, openmp.text, "static.so",
                   (const char *[]){"-shared", "-fPIC", "-fopenmp", NULL}, error));
    return compile(&a, openmp.text, "dynamic.so",
                   (const char *[]){"-shared", "-fPIC", "-fopenmp", "-DUNEVEN", NULL}, error);
}

be_status be_grader_open(be_grader *grader, be_error *error) {
    grader->tools = be_pathf("%s%s/build-XXXXXX", *grader->out == '/' ? "" : "./", grader->out);
    if (!mkdtemp(grader->tools.text))
        return BE_FAIL(error, BE_FAILED, "cannot make a folder in %s: %s", grader->out,
                       strerror(errno));
    if (build_tools(grader, error) == BE_OK)
        return BE_OK;
    be_error_prefix(error, "the checks need cc with OpenMP and ThreadSanitizer");
    be_grader_close(grader);
    return BE_FAILED;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

void be_grader_close(const be_grader *grader) {
    nftw(grader->tools.text, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
