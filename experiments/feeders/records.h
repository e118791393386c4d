/* How many host threads should feed the GPU, and how? */
#ifndef BE_EXPERIMENTS_FEEDERS_RECORDS_H
#define BE_EXPERIMENTS_FEEDERS_RECORDS_H
#include "experiments/roles.h"
#include "runtime/config.h"

enum { EMPTY_KERNEL, SHORT_KERNEL, REAL_JOB, JOBS };
enum { LEGACY_STREAM, OWN_STREAM, BATCHES, GRAPHS, WAYS, ON_THE_CPU = WAYS };
enum { BATCH_JOBS = 64, SHORT_KERNEL_NS = 20000, REAL_ITEMS = 4096 };

/* A job's group has a measurement for each way and count of threads, which is its size. So have the
 * group of waits, for the short kernel, and those of queues. In the group of batching a size is the
 * real job's items. */
static const char *const job_names[JOBS] = {"an empty kernel", "a kernel of 20 µs",
                                            "a polynomial with its copies"};
static const char *const way_names[WAYS + 1] = {
    "the legacy default stream", "own stream, wait for each", "own stream, wait for 64",
    "own stream, graph of 64", "one CPU thread"};
static const char waits_group[] = "waits", batching_group[] = "batching";

static const be_wait feeder_waits[] = {BE_WAIT_SPIN, BE_WAIT_YIELD, BE_WAIT_SLEEP};
static const char *const queue_counts[] = {"8", "1", "32"}; /* CUDA's default first */

/* The first is the case that the recommendation is for. */
typedef struct queue_case {
    const char *group, *topic, *title;
    int job, way;
} queue_case;
static const queue_case queue_cases[] = {
    {"queues, a polynomial", "queues-real", "a polynomial with its copies, each waited for",
     REAL_JOB, OWN_STREAM},
    {"queues, batches", "queues-batches", "batches of 64 kernels of 20 µs", SHORT_KERNEL, BATCHES},
    {"queues", "queues", "graphs of 64 kernels of 20 µs", SHORT_KERNEL, GRAPHS}};

be_measurer be_measure_feeders;
be_presenter be_present_feeders;

#endif
