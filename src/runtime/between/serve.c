/* The client of `breakeven between` for C. */
#include "base/clock.h"
#include "base/random.h"
#include "runtime/between/answers.h"
#include "runtime/between/protocol.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>

static const char no_input[] = "failed its setup returned NULL, as for lack of memory";

typedef struct server {
    const be_alternative *alternatives;
    uint64_t count;
    be_between_options options;
    /* Of CUDA's driver, once the program has loaded it. */
    int (*current_context)(void **context), (*synchronise)(void);
    int cuda_error;
} server;

typedef struct request {
    uint64_t seed, size[2];
} request;

static uint64_t next_number(char **rest) {
    const char *word = strsep(rest, " \n");
    return word ? strtoull(word, NULL, 10) : 0;
}

static request read_request(char **rest) {
    request asked = {.seed = next_number(rest)};
    asked.size[0] = next_number(rest);
    asked.size[1] = next_number(rest);
    return asked;
}

static int find_driver(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    return strstr(module->dlpi_name, "/libcuda.so") != NULL;
}

/* It never starts CUDA itself. A dlopen that finds nothing would search the disk each time. */
static bool uses_gpu(server *s) {
    void *context, *driver = !s->synchronise && dl_iterate_phdr(find_driver, NULL)
                                 ? dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD)
                                 : NULL;
    if (driver) {
        *(void **)&s->current_context = dlsym(driver, "cuCtxGetCurrent");
        *(void **)&s->synchronise = dlsym(driver, "cuCtxSynchronize");
    }
    return s->synchronise && s->current_context(&context) == 0 && context;
}

static void wait_for_gpu(server *s) {
    const int code = s->synchronise();
    s->cuda_error = code ? code : s->cuda_error;
}

static void *make(const server *s, const request *asked, uint64_t number) {
    const uint64_t seed = be_random_at(1, number);
    srand((unsigned)seed);
    return s->options.setup(asked->size, seed);
}

static void discard(const server *s, void *data) {
    if (data && s->options.teardown)
        s->options.teardown(data);
}

/* Looking for CUDA is slow, so it is on the clock only for the call that has started CUDA. */
static int64_t time_calls(server *s, void (*run)(void *), void *const *inputs, uint64_t calls) {
    const bool on_gpu = uses_gpu(s);
    if (on_gpu)
        wait_for_gpu(s);
    const int64_t start_ns = be_now_ns();
    for (uint64_t i = 0; i < calls; i++) {
        run(inputs[i]);
        if (on_gpu)
            wait_for_gpu(s);
    }
    const int64_t end_ns = be_now_ns();
    if (on_gpu || !uses_gpu(s))
        return end_ns - start_ns;
    wait_for_gpu(s);
    return be_now_ns() - start_ns;
}

static int64_t clock_cost_ns(void) {
    int64_t least_ns = INT64_MAX;
    for (int i = 0; i < 5; i++) {
        const int64_t start_ns = be_now_ns(), ns = be_now_ns() - start_ns;
        least_ns = BE_MIN(least_ns, ns);
    }
    return least_ns;
}

/* With `same`, all the calls get one input, and a call before them warms it up. Returns -1 if there
 * is no memory for the inputs. */
static int64_t time_batch(server *s, void (*run)(void *), request *asked, uint64_t calls,
                          bool same) {
    void *inputs[BE_LARGEST_BATCH];
    const uint64_t needed = same ? 1 : calls;
    uint64_t made = 0;
    while (made < needed && (inputs[made] = make(s, asked, asked->seed++)))
        made++;
    int64_t ns = -1;
    if (made == needed) {
        for (uint64_t i = made; i < calls; i++)
            inputs[i] = inputs[0];
        if (same)
            time_calls(s, run, inputs, 1);
        ns = time_calls(s, run, inputs, calls) - clock_cost_ns();
        ns = BE_MAX(ns, 0);
    }
    while (made)
        discard(s, inputs[--made]);
    return ns;
}

static be_text serve_time(server *s, char *rest) {
    const uint64_t index = next_number(&rest), batches = next_number(&rest),
                   calls = next_number(&rest);
    const bool same = next_number(&rest);
    request asked = read_request(&rest);
    if (index >= s->count || calls < 1 || calls > BE_LARGEST_BATCH)
        return (be_text){"unknown"};
    int64_t total_ns = 0;
    for (uint64_t i = 0; i < batches; i++) {
        const int64_t ns = time_batch(s, s->alternatives[index].run, &asked, calls, same);
        if (ns < 0)
            return be_textf("%s", no_input);
        total_ns += ns;
    }
    return be_textf("took %lld", (long long)total_ns);
}

/* The tolerance is written without a decimal point, so the program's locale does not matter. */
static be_text serve_check(server *s, char *rest) {
    uint64_t indices[2];
    indices[0] = next_number(&rest);
    indices[1] = next_number(&rest);
    const char *word = strsep(&rest, " ");
    const request asked = read_request(&rest);
    if (!s->options.answer || !word || BE_MAX(indices[0], indices[1]) >= s->count)
        return (be_text){"unchecked"};
    void *data[2] = {make(s, &asked, asked.seed), make(s, &asked, asked.seed)};
    be_text reply = be_textf("%s", no_input);
    if (data[0] && data[1]) {
        time_calls(s, s->alternatives[indices[0]].run, &data[0], 1);
        /* Both answers may lie in one buffer. */
        be_answer own = s->options.answer(data[0]);
        void *copy = malloc(be_answer_bytes(own) + 1);
        own.values =
            copy && own.count ? memcpy(copy, own.values, be_answer_bytes(own)) : own.values;
        time_calls(s, s->alternatives[indices[1]].run, &data[1], 1);
        const be_text difference =
            be_answers_differ(own, s->options.answer(data[1]),
                              strcmp(word, "default") == 0 ? -1 : strtod(word, NULL));
        free(copy);
        reply = be_textf(*difference.text ? "differs %s" : "same%s", difference.text);
    }
    discard(s, data[0]), discard(s, data[1]);
    return reply;
}

static void serve(server *s, int socket, FILE *requests) {
    dprintf(socket, BE_BETWEEN_GREETING "\n");
    for (; s->alternatives[s->count].name; s->count++)
        dprintf(socket, "alternative %s\n", s->alternatives[s->count].name);
    dprintf(socket, "ready\n");
    for (char line[256]; fgets(line, sizeof line, requests);) {
        const be_text reply = strncmp(line, "time ", 5) == 0    ? serve_time(s, line + 5)
                              : strncmp(line, "check ", 6) == 0 ? serve_check(s, line + 6)
                                                                : (be_text){"unknown"};
        dprintf(socket, "%s\n",
                s->cuda_error ? be_textf("failed CUDA reports error %d", s->cuda_error).text
                              : reply.text);
    }
}

int be_between(const be_alternative *alternatives, const be_between_options *options) {
    server s = {.alternatives = alternatives};
    if (options)
        memcpy(&s.options, options, BE_MIN(options->struct_size, sizeof s.options));
    if (!alternatives || !s.options.setup) {
        fputs("be_between needs alternatives, and options from BE_BETWEEN_OPTIONS_INIT with a "
              "setup\n",
              stderr);
        return 2;
    }
    const char *number = getenv(BE_BETWEEN_VARIABLE);
    const int socket = number ? (int)strtol(number, NULL, 10) : -1;
    FILE *requests = fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 ? fdopen(socket, "r") : NULL;
    if (!requests) {
        fprintf(stderr, "Run it as: breakeven between --sizes 10:1M -- %s\n",
                program_invocation_name);
        return 2;
    }
    serve(&s, socket, requests);
    fclose(requests);
    return 0;
}
