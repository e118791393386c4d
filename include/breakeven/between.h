/* Races whole implementations of one job, to find the size at which to switch.
 *
 *     int main(void) {
 *         static const be_alternative ways[] = {{"insertion", insertion}, {"qsort", library}, {0}};
 *         be_between_options options = BE_BETWEEN_OPTIONS_INIT;
 *         options.setup = make, options.teardown = free;
 *         return be_between(ways, &options);
 *     }
 *
 * Build it as you build your program, and run: breakeven between --sizes 10:1M -- ./bench
 * Each alternative is then timed in a process of its own. CUDA's work is waited for. */
#ifndef BREAKEVEN_BETWEEN_H
#define BREAKEVEN_BETWEEN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct be_alternative {
    const char *name;
    /* It must leave its result in the data, or the compiler may drop the work. */
    void (*run)(void *data);
} be_alternative;

typedef enum be_answer_type {
    BE_ANSWER_BYTES,
    BE_ANSWER_INT32,
    BE_ANSWER_INT64,
    BE_ANSWER_FLOAT,
    BE_ANSWER_DOUBLE
} be_answer_type;

/* An array in host memory, which lasts until the next call or the data's teardown. */
typedef struct be_answer {
    const void *values;
    uint64_t count;
    be_answer_type type;
} be_answer;

/* Start from BE_BETWEEN_OPTIONS_INIT: struct_size lets later releases add fields. */
typedef struct be_between_options {
    size_t struct_size;
    /* Makes one call's data, off the clock; NULL without memory. size[1] is the second size, if
     * there are two. Many may exist at once. One seed must always give the same data. It has gone
     * to srand() already. */
    void *(*setup)(const uint64_t *size, uint64_t seed);
    void (*teardown)(void *data);    /* optional */
    be_answer (*answer)(void *data); /* optional: what a call has left, to be compared */
} be_between_options;

#define BE_BETWEEN_OPTIONS_INIT                                                                    \
    { sizeof(be_between_options), NULL, NULL, NULL }

/* Serves `breakeven between` until that is done, and returns the status for main. The alternatives
 * end with a NULL name. Run by itself, the program says how to run it. */
int be_between(const be_alternative *alternatives, const be_between_options *options);

#ifdef __cplusplus
}
#endif

#endif
