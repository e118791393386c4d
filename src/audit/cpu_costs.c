#include "audit/cpu_costs.h"

#include "records/place.h"
#include "stats/faster.h"
#include "stats/regions.h"

/* A new thread, or one that is woken, may then wait for a CPU that others are working on. That is
 * their work's time, so an event counts for at most so many times a thread's price. */
static const double most_thread_prices = 3;

/* A process that sleeps unseen for this share of its life may be waiting for its own threads. */
static const double blind_share = 0.25;

void be_sum_cpu(const be_evidence *evidence, be_process_sums *sums) {
    const be_trace *trace = evidence->trace;
    const be_probe_process *const all = trace->table->processes, *const end =
                                                                     all +
                                                                     trace->table->process_count;
    BE_EACH_LINE(line, trace) {
        BE_EACH_SITE(site, line) {
            BE_SUMS_OF(sums, site)->overhead_ns[site->kind] +=
                be_trace_ns(trace, 0, site->overhead);
            if (site->kind == BE_PAGE_FAULTS)
                BE_SUMS_OF(sums, site)->slow_pages +=
                    (double)site->slow_bytes / fmax(1, evidence->prices.fault_bytes);
        }
    }
    for (const be_probe_process *child = all; child < end; child++) {
        const be_probe_process *parent = child;
        while (parent > all && parent->pid != child->parent)
            parent--;
        if (parent->pid != child->parent)
            continue;
        sums[parent - all].children_ns += be_trace_ns(trace, child->begin, child->end);
        sums[child - all].aside =
            sums[parent - all].aside || (child->end < parent->end && be_hardly_waits(parent));
    }
}

/* A process's delay of one kind is shared among its sites by their overhead. NaN if the critical
 * path could not be followed, and hardly seems to pass through the line. */
static double critical_ns(const be_evidence *evidence, const be_process_sums *sums,
                          const be_line *line, double own_ns) {
    const be_trace *trace = evidence->trace;
    double ns = 0;
    bool blind = false;
    BE_EACH_SITE(site, line) {
        const be_probe_process *process = be_process_of(trace, site);
        ns += be_trace_ns(trace, 0, process->delays[line->kind]) *
              be_trace_ns(trace, 0, site->overhead) /
              fmax(1, BE_SUMS_OF(sums, site)->overhead_ns[line->kind]);
        blind |= be_unseen_ns(trace, sums, site->process - 1) >=
                 blind_share * be_trace_ns(trace, process->begin, process->end);
    }
    ns /= be_processes_at_once(line);
    return blind && ns < own_ns / 2 ? NAN : ns;
}

/* With more threads than CPUs, those that no longer wait for each other will wait for a CPU. */
static double spare_ns(const be_evidence *evidence, const be_line *line, double threads) {
    const be_trace *trace = evidence->trace;
    double user_ns = -BE_SUM(line, spinning) * trace->tick_ns;
    for (uint32_t i = 0; i < trace->table->process_count; i++)
        user_ns += (double)trace->table->processes[i].user_ns;
    return threads <= evidence->cpus
               ? INFINITY
               : fmax(0, be_trace_ns(trace, trace->begin, trace->end) - user_ns / evidence->cpus);
}

/* Unlike fmin, it keeps a NaN. */
static double at_most(double value, double most) {
    return value > most ? most : value;
}

static be_cost delay_cost(const be_evidence *evidence, const be_process_sums *sums,
                          const be_line *line) {
    const double calls = BE_SUM(line, calls),
                 own_ns =
                     BE_SUM(line, overhead) * evidence->trace->tick_ns / be_threads_at_once(line),
                 most_ns = line->kind == BE_LOCK || evidence->prices.thread_ns == 0
                               ? INFINITY
                               : calls * most_thread_prices * evidence->prices.thread_ns,
                 path_ns = critical_ns(evidence, sums, line, fmin(own_ns, most_ns));
    return (be_cost){.calls = calls,
                     .ns = fmin(fmax(own_ns, path_ns), most_ns),
                     .saving_ns = at_most(path_ns, most_ns)};
}

/* A pool has to create its threads too, and each batch is then one call of it. */
static be_cost thread_cost(const be_evidence *evidence, const be_process_sums *sums,
                           const be_line *line) {
    be_cost cost = delay_cost(evidence, sums, line);
    const double calls = fmax(1, cost.calls), batches = fmax(1, BE_SUM(line, batches)),
                 kept = fmin(calls / batches, evidence->cpus) * be_processes_at_once(line);
    cost.saving_ns = at_most(cost.saving_ns * fmax(0, 1 - kept / calls),
                             spare_ns(evidence, line, calls / batches));
    cost.saving_ns -= at_most(batches * evidence->prices.pool_ns, cost.saving_ns);
    cost.work_ns = BE_SUM(line, threads.cpu_ns) / calls;
    cost.remedy = (be_text){"Keep the threads in a pool, such as OpenMP's or breakeven's"};
    return cost;
}

/* Without a run on one thread, a call's work is taken to be all that it has beyond an empty one. */
static be_call_lengths serial_lengths(const be_evidence *evidence, const be_line *line,
                                      const be_region *region) {
    const be_line *same = evidence->serial ? be_trace_find(evidence->serial, line->key) : NULL;
    be_region serial =
        same && same->kind == BE_OPENMP ? be_region_of(evidence->serial, same) : *region;
    for (size_t bin = 1; serial.threads > 1 && bin < BE_LENGTH_BINS; bin++)
        serial.lengths.ns[bin] =
            serial.threads * fmax(0, serial.lengths.ns[bin] -
                                         serial.lengths.calls[bin] * evidence->prices.region_ns);
    return serial.lengths;
}

static be_cost region_cost(const be_evidence *evidence, const be_line *line) {
    const be_region region = be_region_of(evidence->trace, line);
    if (region.threads <= 1)
        return (be_cost){0};
    const be_call_lengths serial = serial_lengths(evidence, line, &region);
    const be_serial_gain gain = be_gain_of_serial(&serial, &region.lengths);
    const double ns = be_lengths_ns(&region.lengths) - region.lengths.ns[0],
                 calls = be_lengths_calls(&region.lengths) - region.lengths.calls[0];
    be_cost cost = {.calls = region.calls,
                    .ns = fmin(ns, calls * evidence->prices.region_ns),
                    .saving_ns = NAN,
                    .remedy = {"Join it with the regions around it, or give each call more work"},
                    .work_ns = be_lengths_ns(&serial) / fmax(1, be_lengths_calls(&serial))};
    if (be_outcome_of_medians(ns - gain.gain_ns, ns) != BE_FASTER)
        return cost;
    const double all_serial_ns = (be_lengths_ns(&serial) - serial.ns[0]) * calls /
                                 fmax(1, be_lengths_calls(&serial) - serial.calls[0]);
    const bool always = (ns - all_serial_ns) * BE_NO_WORSE_MARGIN >= gain.gain_ns;
    cost.ns = fmax(cost.ns, gain.gain_ns), cost.saving_ns = gain.gain_ns;
    cost.remedy = be_textf("Add %s", be_serial_clause(line->place, always));
    if (!always)
        be_text_add(&cost.remedy, ", false for the calls that take up to %s serially",
                    be_format_ns(gain.below_ns).text);
    if (!json_is_true(json_object_get(line->place, "editable")))
        cost.remedy =
            be_textf("Have %s run on one thread", always ? "that region" : "its short calls");
    return cost;
}

/* A process's first touch of each page is no waste. */
static double repeated_faults(const be_evidence *evidence, const be_probe_process *process) {
    return fmax(0, (double)process->faults -
                       (double)process->peak_bytes / fmax(1, evidence->prices.fault_bytes));
}

/* What a page costs that one of the process's lines has asked for again. Not every such page is
 * touched, and all faults together cannot take more than the time in the kernel. */
static double fault_price_ns(const be_evidence *evidence, const be_probe_process *process,
                             const be_process_sums *sums) {
    return fmin(evidence->prices.fault_ns,
                (double)process->system_ns / fmax(1, (double)process->faults)) *
           fmin(1, repeated_faults(evidence, process) / fmax(1, sums->slow_pages));
}

static const char keep_memory[] = "Allocate the memory once and use it again";

/* One thread may allocate a block that a whole team then touches. The main thread's share of the
 * faults shows that. */
static double faulting_threads(const be_trace *trace, const be_probe_process *process) {
    const double running = (double)(process->user_ns + process->system_ns) /
                           fmax(1, be_trace_ns(trace, process->begin, process->end));
    return fmax(1, fmin((double)process->faults / fmax(1, (double)process->main_faults), running));
}

static be_cost fault_cost(const be_evidence *evidence, const be_process_sums *sums,
                          const be_line *line) {
    be_cost cost = {.calls = BE_SUM(line, calls),
                    .slow_bytes = BE_SUM(line, slow_bytes),
                    .remedy = be_textf(keep_memory)};
    BE_EACH_SITE(site, line) {
        const be_probe_process *process = be_process_of(evidence->trace, site);
        cost.ns += (double)site->slow_bytes / fmax(1, evidence->prices.fault_bytes) *
                   fault_price_ns(evidence, process, BE_SUMS_OF(sums, site)) /
                   fmax(be_threads_at_once(line),
                        be_processes_at_once(line) * faulting_threads(evidence->trace, process));
    }
    cost.saving_ns = cost.ns;
    return cost;
}

be_cost be_unplaced_faults(const be_evidence *evidence, const be_process_sums *sums) {
    const be_trace *trace = evidence->trace;
    be_cost cost = {.remedy = be_textf("%s, or raise malloc's thresholds", keep_memory)};
    double cpu_ns = 0;
    for (uint32_t i = 0; i < trace->table->process_count; i++) {
        const be_probe_process *process = &trace->table->processes[i];
        const double faults =
            process->forked ? 0 : fmax(0, repeated_faults(evidence, process) - sums[i].slow_pages);
        cost.calls += faults;
        cost.ns += faults * fault_price_ns(evidence, process, &sums[i]);
        cpu_ns += (double)(process->user_ns + process->system_ns);
    }
    cost.saving_ns = cost.ns /= fmax(1, cpu_ns / be_trace_ns(trace, trace->begin, trace->end));
    return cost;
}

be_cost be_cpu_cost(const be_evidence *evidence, const be_process_sums *sums, const be_line *line) {
    if (line->kind == BE_THREAD_CREATE)
        return thread_cost(evidence, sums, line);
    if (line->kind == BE_OPENMP)
        return region_cost(evidence, line);
    if (line->kind == BE_PAGE_FAULTS)
        return fault_cost(evidence, sums, line);
    be_cost cost = delay_cost(evidence, sums, line);
    cost.saving_ns = at_most(cost.saving_ns, spare_ns(evidence, line, be_threads_at_once(line)));
    cost.remedy = line->kind == BE_LOCK
                      ? (be_text){"Give each thread data of its own, or do less under the lock"}
                      : (be_text){"Hand over more work at a time"};
    return cost;
}
