/* A simulated machine as a plug-in, so that any release can search it. A call only waits for as
 * long as the model says. Serial takes 1 ns an item, and threads break even at 100,000 items. */
#include <breakeven/workload.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { GAIN, DRIFT, SLOW_SHARE, SETUP_NS };

static const double crossing = 1e5, fixed_ns = 1e4, slow_factor = 1.4;

/* What is drawn anew with each set of data, as a real machine's placement is. */
typedef struct luck {
    double serial, threads;
} luck;

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static void wait_ns(double ns) {
    for (const double end_ns = now_ns() + ns; now_ns() < end_ns;)
        continue;
}

static double normal(unsigned short *random) {
    return sqrt(-2 * log(1 - erand48(random))) * cos(2 * M_PI * erand48(random));
}

static be_status set_up(be_job *job, be_error *error) {
    (void)error;
    unsigned short random[3];
    luck *drawn = job->state = malloc(sizeof *drawn);
    if (!drawn || getentropy(random, sizeof random) != 0)
        return BE_FAILED;
    drawn->serial = exp(job->params[DRIFT] * normal(random));
    drawn->threads = exp(job->params[DRIFT] * normal(random)) *
                     (erand48(random) < job->params[SLOW_SHARE] ? slow_factor : 1);
    wait_ns(job->params[SETUP_NS] * (double)job->size);
    return BE_OK;
}

static void tear_down(be_job *job) {
    free(job->state);
}

/* The first range waits for the whole call. */
static void range(const be_range *r) {
    const luck *drawn = r->job->state;
    const double size = (double)r->job->size, gain = r->job->params[GAIN];
    if (r->begin == 0)
        wait_ns(r->end == r->job->units
                    ? drawn->serial * (fixed_ns + size)
                    : drawn->threads * (fixed_ns + gain * crossing + (1 - gain) * size));
}

static be_status check(const be_job *job, be_error *error) {
    (void)job, (void)error;
    return BE_OK;
}

BE_PLUGIN = {
    BE_WORKLOAD_HEADER,
    .name = "machine",
    .default_size = 100000000,
    .params = {[GAIN] = {"gain", "the share of serial's time that threads save at large sizes", 0.5,
                         0, 1},
               [DRIFT] = {"drift", "the spread of times between processes", 0.01, 0, 1},
               [SLOW_SHARE] = {"slow", "the share of processes in which threads are slower", 0, 0,
                               1},
               [SETUP_NS] = {"setup", "nanoseconds to make an item", 0, 0, 1e6}},
    .setup = set_up,
    .teardown = tear_down,
    .range = range,
    .check = check};
