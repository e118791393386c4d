#include "runtime/pool/thread.h"

#include "base/base.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

/* The second is for a creator whose own has no limit. Only the pages that are touched take memory.
 */
static const size_t least_stack_bytes = 512 << 10, largest_stack_bytes = 256 << 20;

/* The C library's default is the main thread's limit, but only 2 MiB where there is none. */
static void match_stack(pthread_attr_t *attributes) {
    struct rlimit limit = {0};
    size_t usual = 0, own = 0;
    pthread_attr_t creator;
    pthread_attr_getstacksize(attributes, &usual);
    if (gettid() == getpid()) {
        getrlimit(RLIMIT_STACK, &limit);
        own = BE_MIN(limit.rlim_cur, largest_stack_bytes);
    } else if (pthread_getattr_np(pthread_self(), &creator) == 0) {
        pthread_attr_getstacksize(&creator, &own);
        pthread_attr_destroy(&creator);
    }
    pthread_attr_setstacksize(attributes, BE_MAX(least_stack_bytes, BE_MAX(own, usual)));
}

int be_thread_start(pthread_t *thread, const be_mask *cpus, void *(*routine)(void *),
                    void *argument) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF};
    for (size_t i = 0; i < BE_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_attr_t attributes;
    int code = pthread_attr_init(&attributes);
    if (code == 0) {
        match_stack(&attributes);
        if (cpus)
            pthread_attr_setaffinity_np(&attributes, sizeof *cpus, cpus->sets);
        code = pthread_create(thread, &attributes, routine, argument);
        pthread_attr_destroy(&attributes);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return code;
}
