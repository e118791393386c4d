#include "stats/regions.h"

#include <math.h>

static double sum_of(const double *values) {
    double sum = 0;
    for (size_t bin = 0; bin < BE_LENGTH_BINS; bin++)
        sum += values[bin];
    return sum;
}

double be_lengths_calls(const be_call_lengths *lengths) {
    return sum_of(lengths->calls);
}

double be_lengths_ns(const be_call_lengths *lengths) {
    return sum_of(lengths->ns);
}

be_region be_region_of(const be_trace *trace, const be_line *line) {
    const double share = 1 / be_processes_at_once(line);
    be_region sum = {.runtime = ""};
    BE_EACH_SITE(site, line) {
        const be_probe_region *own = &trace->table->regions[site->region - 1];
        for (size_t bin = 0; bin < BE_LENGTH_BINS; bin++) {
            sum.lengths.calls[bin] += share * (double)own->calls[bin];
            sum.lengths.ns[bin] += share * be_trace_ns(trace, 0, own->ticks[bin]);
        }
        sum.calls += share * (double)(own->entries >> BE_OPEN_BITS);
        sum.streaks += share * (double)own->streaks;
        sum.own_threads = BE_MAX(sum.own_threads, own->own_threads);
        sum.threads = BE_MAX(sum.threads, own->own_threads > 1 ? own->own_threads : own->threads);
        if (own->runtime)
            sum.runtime = trace->table->mappings[own->runtime - 1].path;
    }
    return sum;
}

/* The time of so many of the shortest calls. */
static double shortest_ns(const be_call_lengths *lengths, double calls) {
    double ns = 0;
    for (size_t bin = 1; bin < BE_LENGTH_BINS && calls > 0; calls -= lengths->calls[bin++])
        if (lengths->calls[bin] > 0)
            ns += lengths->ns[bin] * fmin(1, calls / lengths->calls[bin]);
    return ns;
}

be_serial_gain be_gain_of_serial(const be_call_lengths *serial, const be_call_lengths *parallel) {
    const double serial_calls = be_lengths_calls(serial) - serial->calls[0],
                 parallel_calls = be_lengths_calls(parallel) - parallel->calls[0];
    be_serial_gain best = {0};
    double calls = 0, ns = 0;
    for (size_t bin = 1; bin < BE_LENGTH_BINS; bin++) {
        if (serial->calls[bin] == 0)
            continue;
        calls += serial->calls[bin], ns += serial->ns[bin];
        const double share = calls / serial_calls,
                     gain_ns = shortest_ns(parallel, share * parallel_calls) -
                               ns * parallel_calls / serial_calls;
        if (gain_ns > best.gain_ns)
            best = (be_serial_gain){gain_ns, share, serial->ns[bin] / serial->calls[bin]};
    }
    return best;
}
