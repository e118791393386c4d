/* The loop in awkward places. The argument names one, and the exit status is 0 if all went well. */
#include <breakeven/loop.h>

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 4000 };

typedef struct tally {
    atomic_int items, helped;
} tally;

static void work(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    tally *counts = context;
    for (volatile uint64_t step = 1000 * begin; step < 1000 * end; step++)
        continue;
    counts->items += (int)(end - begin);
    counts->helped += worker > 0;
}

/* Calls a loop until a worker has helped, and a few times more. It must keep errno throughout. */
int gets_help(void);
int gets_help(void) {
    static be_loop loop = BE_LOOP_INIT("work");
    int helped = 0;
    for (int call = 0; call < 2000 && helped < 3; call++) {
        tally counts = {0};
        errno = EDOM;
        be_loop_for(&loop, ITEMS, work, &counts);
        if (errno != EDOM || counts.items != ITEMS)
            return 0;
        helped += counts.helped > 0 || be_loop_workers() == 1;
    }
    return helped > 0;
}

static void *help_on_thread(void *helped) {
    *(int *)helped = gets_help();
    return NULL;
}

static void *help_while_cancelled(void *helped) {
    pthread_cancel(pthread_self());
    return help_on_thread(helped);
}

static int on_thread(void *(*routine)(void *), size_t stack_bytes) {
    pthread_attr_t attributes;
    pthread_t thread;
    int helped = 0;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    return !pthread_create(&thread, &attributes, routine, &helped) && !pthread_join(thread, NULL) &&
           helped;
}

/* So long after another thread has begun its first call, this one forks, or just returns. */
static int while_starting(int forks, int delay_us) {
    static int helped;
    pthread_t thread;
    int status = 0;
    pthread_create(&thread, NULL, help_on_thread, &helped);
    pthread_detach(thread);
    usleep((unsigned)delay_us);
    const pid_t child = forks ? fork() : -1;
    if (child == 0) {
        alarm(30);
        exit(!gets_help());
    }
    return !forks || (waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
    if (argc > 2)
        return !while_starting(strcmp(argv[1], "fork") == 0, (int)strtol(argv[2], NULL, 10));
    if (argc > 1)
        return !on_thread(help_on_thread, (size_t)strtol(argv[1], NULL, 10));
    return !on_thread(help_while_cancelled, 1 << 20) || !gets_help();
}
