/* Linked in place of the library, this times a program's alternatives as its author would: in one
 * process, with a clock around a loop of calls. For each line of one or two sizes on its input, it
 * prints "NAME SIZE NS" for each alternative, with the last of the sizes. */
#include <breakeven/between.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_CALLS = 200, ITEMS_A_LOOP = 20000 };

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double time_loop(const be_alternative *way, const be_between_options *options,
                        const uint64_t *size) {
    void *data[MOST_CALLS];
    const uint64_t wanted = 1 + ITEMS_A_LOOP / (size[0] * (size[1] ? size[1] : 1)),
                   calls = wanted < MOST_CALLS ? wanted : MOST_CALLS;
    for (uint64_t i = 0; i < calls; i++)
        data[i] = options->setup(size, (uint64_t)random());
    const double start_ns = now_ns();
    for (uint64_t i = 0; i < calls; i++)
        way->run(data[i]);
    const double ns = (now_ns() - start_ns) / (double)calls;
    for (uint64_t i = 0; i < calls; i++)
        options->teardown(data[i]);
    return ns;
}

int be_between(const be_alternative *alternatives, const be_between_options *options) {
    for (char line[100], *rest; fgets(line, sizeof line, stdin);) {
        uint64_t size[2] = {strtoull(line, &rest, 10)};
        size[1] = strtoull(rest, NULL, 10);
        for (const be_alternative *way = alternatives; way->name; way++) {
            time_loop(way, options, size);
            printf("%s %llu %.1f\n", way->name, (unsigned long long)size[size[1] != 0],
                   time_loop(way, options, size));
        }
    }
    return 0;
}
