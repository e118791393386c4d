#include "runtime/forks.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>

unsigned be_forks;

static pthread_mutex_t lists = PTHREAD_MUTEX_INITIALIZER;
static bool has_threads, lost_threads;

void be_lists_lock(void) {
    pthread_mutex_lock(&lists);
}

void be_lists_unlock(void) {
    pthread_mutex_unlock(&lists);
}

bool be_forks_lost_threads(void) {
    return lost_threads;
}

/* A folder has two links, and one more for each folder in it. */
static void before_fork(void) {
    const int program_errno = errno;
    struct stat threads;
    be_lists_lock();
    has_threads = stat("/proc/self/task", &threads) != 0 || threads.st_nlink != 3;
    errno = program_errno;
}

static void in_child(void) {
    be_forks++;
    lost_threads |= has_threads;
    be_lists_unlock();
}

__attribute__((constructor(BE_FORKS_PRIORITY))) static void watch_forks(void) {
    pthread_atfork(before_fork, be_lists_unlock, in_child);
}
