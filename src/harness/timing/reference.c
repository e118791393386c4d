#include "harness/timing/reference.h"

#include "base/clock.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum { LANES = 32, STEPS = 2000, MEMORY_BYTES = 256 << 10, HAND_OVERS = 100, SPINS = 2000 };

/* On a busy machine, every hand-over can take a time slice. */
static const double longest_ns = 100e3;

/* Independent chains keep the core busy, so that a neighbour on the same core shows. */
static double arithmetic_ns(void) {
    static volatile float seed = 0.5F;
    const float factor = seed;
    float lanes[LANES] = {0}, sum = 0;
    const int64_t start_ns = be_now_ns();
    for (int step = 0; step < STEPS; step++)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = lanes[lane] * factor + (float)lane;
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    seed = sum > 0 ? factor : 0;
    return be_since_ns(start_ns);
}

static double memory_ns(void) {
    static char memory[MEMORY_BYTES];
    memset(memory, 1, sizeof memory);
    const int64_t start_ns = be_now_ns();
    const void *volatile found = memchr(memory, 0, sizeof memory);
    (void)found;
    return be_since_ns(start_ns);
}

enum { ASKED, ANSWERED, DONE };

/* Returns the new state. */
static int wait_while(atomic_int *turn, int state) {
    for (int spins = 0; atomic_load(turn) == state; spins++)
        if (spins > SPINS)
            sched_yield();
    return atomic_load(turn);
}

static void *answer(void *turn) {
    while (wait_while(turn, ANSWERED) == ASKED)
        atomic_store((atomic_int *)turn, ANSWERED);
    return NULL;
}

static void time_threads(double *ns) {
    atomic_int turn = ASKED;
    pthread_t thread;
    pthread_attr_t elsewhere;
    cpu_set_t others;
    const int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof others, &others) != 0)
        return;
    CPU_CLR((size_t)own, &others);
    pthread_attr_init(&elsewhere);
    pthread_attr_setaffinity_np(&elsewhere, sizeof others, &others);
    int64_t mark_ns = be_now_ns();
    const bool started =
        CPU_COUNT(&others) && pthread_create(&thread, &elsewhere, answer, &turn) == 0;
    pthread_attr_destroy(&elsewhere);
    if (!started)
        return;
    wait_while(&turn, ASKED);
    ns[BE_REFERENCE_THREAD] = be_lap_ns(&mark_ns);
    int count = 0;
    do {
        atomic_store(&turn, ASKED);
        wait_while(&turn, ASKED);
    } while (++count < HAND_OVERS && be_since_ns(mark_ns) < longest_ns);
    ns[BE_REFERENCE_HAND_OVER] = be_since_ns(mark_ns) / count;
    atomic_store(&turn, DONE);
    pthread_join(thread, NULL);
}

void be_time_references(double ns[BE_REFERENCES]) {
    memset(ns, 0, BE_REFERENCES * sizeof *ns);
    ns[BE_REFERENCE_ARITHMETIC] = fmin(arithmetic_ns(), arithmetic_ns());
    ns[BE_REFERENCE_MEMORY] = fmin(memory_ns(), memory_ns());
    time_threads(ns);
}
