/* Tukey's median polish: the logarithm of a time is a config's part plus a process's part, and each
 * is found in turn as the median of what the other leaves. */
#include "records/level.h"

#include <stdlib.h>

enum { POLISHES = 3 };

/* One config in one process. */
typedef struct cell {
    be_measurement *config;
    unsigned process;
    double log_ns, process_part;
} cell;

/* Of two the lower, since interference only slows. */
static double lower_middle(double *values, size_t count) {
    be_middle(values, count);
    return values[(count - 1) / 2];
}

static int by_config(const void *left, const void *right) {
    const cell *a = left, *b = right;
    if (a->config->race != b->config->race)
        return a->config->race - b->config->race;
    return (a->config > b->config) - (a->config < b->config);
}

static int by_process(const void *left, const void *right) {
    return (int)((const cell *)left)->process - (int)((const cell *)right)->process;
}

static void fit_configs(cell *cells, size_t count, double *scratch) {
    qsort(cells, count, sizeof *cells, by_config);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first; end < count && cells[end].config == cells[first].config; end++)
            scratch[end - first] = cells[end].log_ns - cells[end].process_part;
        cells[first].config->level_ns = exp(lower_middle(scratch, end - first));
    }
}

/* The typical process has no part, so that a level is still a time. */
static void fit_processes(cell *cells, size_t count, double *scratch) {
    qsort(cells, count, sizeof *cells, by_process);
    double *parts = scratch + count;
    size_t processes = 0;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first; end < count && cells[end].process == cells[first].process; end++)
            scratch[end - first] = cells[end].log_ns - log(cells[end].config->level_ns);
        const double part = parts[processes++] = be_middle(scratch, end - first);
        for (size_t i = first; i < end; i++)
            cells[i].process_part = part;
    }
    const double typical = lower_middle(parts, processes);
    for (size_t i = 0; i < count; i++)
        cells[i].process_part -= typical;
}

static size_t list_cells(be_measurement *all, size_t measured, cell *cells, double *scratch) {
    size_t count = 0;
    for (be_measurement *m = all; m < all + measured; m++) {
        const be_samples *samples = &m->samples;
        for (size_t first = 0, end; samples->searched && first < samples->count; first = end) {
            for (end = first;
                 end < samples->count && samples->process[end] == samples->process[first]; end++)
                scratch[end - first] = samples->ns[end];
            cells[count++] =
                (cell){m, samples->process[first], log(be_middle(scratch, end - first)), 0};
        }
    }
    return count;
}

/* Without memory, a level stays the plain median. */
void be_level(be_measurement *all, size_t measured) {
    size_t most = 0;
    for (size_t i = 0; i < measured; i++) {
        be_measurement *m = &all[i];
        m->level_ns = m->time.median;
        most += m->samples.searched ? m->samples.count : 0;
    }
    cell *cells = most ? calloc(most, sizeof *cells) : NULL;
    double *scratch = cells ? calloc(2 * most, sizeof *scratch) : NULL;
    const size_t count = scratch ? list_cells(all, measured, cells, scratch) : 0;
    if (count)
        qsort(cells, count, sizeof *cells, by_config);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first; end < count && cells[end].config->race == cells[first].config->race;)
            end++;
        fit_configs(cells + first, end - first, scratch);
        for (int polish = 0; polish < POLISHES; polish++) {
            fit_processes(cells + first, end - first, scratch);
            fit_configs(cells + first, end - first, scratch);
        }
    }
    free(scratch);
    free(cells);
}
