#include "tune/program.h"

#include "base/clock.h"
#include "base/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <sys/wait.h>
#include <unistd.h>

typedef struct variant {
    const be_program *program;
    unsigned threads, streams;
} variant;

static char *fill_in(const char *word, const variant *with) {
    char *filled = NULL;
    size_t length;
    FILE *out = open_memstream(&filled, &length);
    while (out && *word) {
        const bool threads = strncmp(word, "{threads}", 9) == 0;
        if (threads || strncmp(word, "{streams}", 9) == 0) {
            fprintf(out, "%u", threads ? with->threads : with->streams);
            word += 9;
        } else {
            fputc(*word++, out);
        }
    }
    if (out)
        fclose(out);
    return filled;
}

/* In a process group of its own, so that whatever it starts can be ended with it. */
static _Noreturn void become(const variant *with, int complaints) {
    setpgid(0, 0);
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO), dup2(nothing, STDOUT_FILENO), dup2(complaints, STDERR_FILENO);
    setenv("OMP_NUM_THREADS", be_textf("%u", with->threads).text, 1);
    size_t count = 1;
    while (with->program->words[count])
        count++;
    char *words[count + 1];
    for (size_t i = 0; i <= count; i++)
        words[i] = i < count ? fill_in(with->program->words[i], with) : NULL;
    if (words[0])
        execvp(words[0], words);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", with->program->words[0], strerror(errno));
    _exit(127);
}

/* What left the group, as a daemon does, has become this process's child by now. */
static void end_strays(void) {
    for (;;) {
        const pid_t stray = (pid_t)be_read_number("/proc/thread-self/children", "");
        if (stray <= 0 || kill(stray, SIGKILL) != 0 || waitpid(stray, NULL, 0) != stray)
            return;
    }
}

static be_status judge(const variant *with, bool in_time, int how, int complaints,
                       be_error *error) {
    if (!in_time)
        return BE_FAIL(error, BE_FAILED, "it was stopped at the --timeout of %s",
                       be_format_ns(with->program->timeout_ns).text);
    if (how == 0)
        return BE_OK;
    const be_text said = be_last_line(complaints);
    const be_text cause = WIFSIGNALED(how)
                              ? be_textf("it crashed (%s)", strsignal(WTERMSIG(how)))
                              : be_textf("it ended with exit status %d", WEXITSTATUS(how));
    return BE_FAIL(error, BE_FAILED, "%s%s%s", cause.text, *said.text ? ": " : "", said.text);
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    const variant *with = self;
    const be_watch watch = be_watch_begin(true);
    const int complaints = memfd_create("stderr", MFD_CLOEXEC);
    const int64_t start_ns = be_now_ns();
    const pid_t pid = be_watch_fork(&watch);
    if (pid == 0)
        become(with, complaints);
    be_status status = BE_FAIL(error, BE_FAILED, "cannot start a process: %s", strerror(errno));
    if (pid > 0) {
        setpgid(pid, pid);
        const int arrived =
            be_watch_await(&watch, pid, start_ns + (int64_t)with->program->timeout_ns);
        *elapsed_ns = be_since_ns(start_ns);
        int how = 0;
        kill(-pid, SIGKILL);
        waitpid(pid, &how, 0);
        end_strays();
        if (arrived > 0 && arrived != SIGCHLD)
            raise(arrived);
        status = judge(with, arrived == SIGCHLD, how, complaints, error);
    }
    close(complaints);
    be_watch_end(&watch);
    return status;
}

static int64_t children_cpu_ns(void *self) {
    (void)self;
    return be_children_cpu_ns();
}

static be_status race(be_bench *bench, const be_program *program, variant *variants,
                      be_contender *contenders, size_t count, be_error *error) {
    for (size_t i = 0; i < count; i++) {
        variants[i] =
            (variant){program, (unsigned)program->threads.values[i % program->threads.count],
                      (unsigned)program->streams.values[i / program->threads.count]};
        contenders[i] = (be_contender){.self = &variants[i],
                                       .run = run,
                                       .cpu_ns = children_cpu_ns,
                                       .self_timed = true,
                                       .single = true};
    }
    be_bench_sample(bench, contenders, count, be_bench_left_ns(bench));
    for (size_t i = 0; i < count; i++) {
        const unsigned threads = variants[i].threads, streams = variants[i].streams;
        be_text label = be_textf("%u thread%s", threads, threads == 1 ? "" : "s");
        if (streams)
            label = be_textf("%s, %u stream%s", label.text, streams, streams == 1 ? "" : "s");
        be_measurement measurement = {
            .label = label.text,
            .config = {.threads = threads, .streams = streams, .pin = BE_PIN_NONE}};
        BE_TRY(be_bench_record(bench, &contenders[i], &measurement, error));
    }
    return BE_OK;
}

be_status be_race_program(be_bench *bench, const be_program *program, be_error *error) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    BE_TRY(be_bench_facts(bench, json_pack("{sb}", "allow_noise", bench->allow_noise), error));
    const size_t count = program->threads.count * program->streams.count;
    variant *variants = calloc(count, sizeof *variants);
    be_contender *contenders = calloc(count, sizeof *contenders);
    const be_status status = variants && contenders
                                 ? race(bench, program, variants, contenders, count, error)
                                 : BE_NO_MEMORY(error);
    free(variants);
    free(contenders);
    return status;
}
