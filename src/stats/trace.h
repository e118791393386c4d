/* What the probe has recorded of one run, gathered by the line of code that it belongs to. */
#ifndef BE_STATS_TRACE_H
#define BE_STATS_TRACE_H

#include "base/json.h"
#include "probe/table.h"

/* The sites of one kind at one place, in any thread and process. */
typedef struct be_line {
    be_activity kind;
    const json_t *place;
    const char *key; /* the same in another run */
    size_t count;
    const be_probe_site **sites; /* by process, and then by thread */
} be_line;

typedef struct be_trace {
    const be_probe_table *table; /* its counts and its numbers are within their limits */
    uint64_t begin, end;         /* of the run, in ticks */
    double tick_ns;

    /* For each site, {file, line, function, module, address, key}. A region is also `editable` if
     * that is the line of its pragma. */
    json_t *places;
    size_t line_count;
    be_line *lines;
    const be_probe_site **sites;
} be_trace;

/* Sets the lines from the places. Free the trace in any case, which leaves the table alone. */
be_status be_trace_gather(be_trace *trace, be_error *error);
void be_trace_free(be_trace *trace);

/* The line with this key, or NULL. */
const be_line *be_trace_find(const be_trace *trace, const char *key);

static inline double be_trace_ns(const be_trace *trace, uint64_t from, uint64_t to) {
    return to > from ? (double)(to - from) * trace->tick_ns : 0;
}

static inline const be_probe_process *be_process_of(const be_trace *trace,
                                                    const be_probe_site *site) {
    return &trace->table->processes[site->process - 1];
}

/* The life of a process's main thread, which has no site. One that has no end lasts until exec puts
 * another in its place, or until the run's end. */
be_probe_span be_life_of_process(const be_trace *trace, uint32_t index);

#define BE_EACH_SITE(site, line)                                                                   \
    for (const be_probe_site *const *site##_at = (line)->sites, *(site);                           \
         site##_at < (line)->sites + (line)->count && ((site) = *site##_at); site##_at++)

#define BE_EACH_LINE(line, trace)                                                                  \
    for (const be_line *(line) = (trace)->lines; (line) < (trace)->lines + (trace)->line_count;    \
         (line)++)

/* The sum of one counter over a line's sites. */
double be_sum_at(const be_line *line, size_t offset);
#define BE_SUM(line, counter) be_sum_at(line, offsetof(be_probe_site, counter))

typedef struct be_stretch {
    uint64_t begin, end;
} be_stretch;

/* Sorts them, joins those that overlap, and returns how many are left. */
size_t be_join_stretches(be_stretch *all, size_t count);

/* How many threads, or processes, use the line at once, on average. Times that are spent side by
 * side do not add up in the run, and are divided by this. */
double be_threads_at_once(const be_line *line);
double be_processes_at_once(const be_line *line);

#endif
