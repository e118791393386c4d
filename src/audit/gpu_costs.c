#include "audit/gpu_costs.h"

#include <stdlib.h>

/* Below this, a copy's time goes to the call and not to its bytes. */
static const double small_copy_bytes = 64 << 10;

/* When one process's work is on the GPU. */
typedef struct busy_times {
    be_stretch *at;
    uint64_t *before; /* the length of those before each */
    size_t count;
} busy_times;

static void find_busy_times(const be_probe_table *table, uint32_t process, be_activity last_kind,
                            busy_times *busy) {
    busy->count = 0;
    for (const be_probe_span *span = table->spans; span < table->spans + table->span_count; span++)
        if (span->process == process && span->kind >= BE_GPU_KERNEL && span->kind <= last_kind)
            busy->at[busy->count++] = (be_stretch){span->begin, span->end};
    busy->count = be_join_stretches(busy->at, busy->count);
    for (size_t i = 1; i < busy->count; i++)
        busy->before[i] = busy->before[i - 1] + busy->at[i - 1].end - busy->at[i - 1].begin;
}

static uint64_t busy_until(const busy_times *busy, uint64_t moment) {
    size_t low = 0, high = busy->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (busy->at[middle].begin <= moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? busy->before[low - 1] + BE_MIN(moment, busy->at[low - 1].end) -
                     busy->at[low - 1].begin
               : 0;
}

static double busy_during(const busy_times *busy, const be_probe_span *span) {
    return (double)(busy_until(busy, span->end) - busy_until(busy, span->begin));
}

/* In ticks so far. The GPU's records come late, so if some are missing, the calls after the last
 * one are left out. */
static void add_overlaps(const be_probe_table *table, uint32_t process, busy_times busy[2],
                         be_overlap *overlaps) {
    find_busy_times(table, process, BE_GPU_KERNEL, &busy[0]);
    find_busy_times(table, process, BE_GPU_COPY, &busy[1]);
    const bool whole = table->span_count < BE_MOST_SPANS && table->processes[process - 1].cuda_end;
    const uint64_t known_until = whole           ? UINT64_MAX
                                 : busy[1].count ? busy[1].at[busy[1].count - 1].end
                                                 : 0;
    for (const be_probe_span *span = table->spans; span < table->spans + table->span_count;
         span++) {
        if (span->process != process || !span->site || span->end > known_until ||
            span->kind == BE_GPU_KERNEL)
            continue;
        be_overlap *own = &overlaps[span->site - 1];
        if (span->kind == BE_GPU_COPY) {
            own->copying += (double)(span->end - span->begin) - busy_during(&busy[0], span);
        } else {
            own->seen += (double)(span->end - span->begin);
            own->kernels += busy_during(&busy[0], span), own->busy += busy_during(&busy[1], span);
        }
    }
}

/* Nothing reports that a process is gone. Whatever comes next in another may have waited for it,
 * but may also have come after other work. */
static double exit_ns(const be_evidence *evidence, const be_probe_process *own) {
    const be_trace *trace = evidence->trace;
    const be_probe_process *all = trace->table->processes;
    uint64_t next = trace->end;
    for (const be_probe_process *other = all; other < all + trace->table->process_count; other++) {
        next = other->begin > own->end ? BE_MIN(next, other->begin) : next;
        next = other->end > own->end ? BE_MIN(next, other->end) : next;
    }
    return own->end ? fmin(be_trace_ns(trace, own->cuda_end ? own->cuda_end : own->end, next),
                           2 * evidence->prices.exit_ns)
                    : 0;
}

/* A site none of whose spans are left is taken to meet a GPU that is as busy as on average. */
static void turn_into_shares(const be_trace *trace, const be_probe_site *site, be_overlap *own) {
    const be_probe_process *process = be_process_of(trace, site);
    const double usual = fmin(1, be_trace_ns(trace, 0, process->kernel_ticks) /
                                     fmax(1, be_trace_ns(trace, process->cuda_begin, trace->end)));
    *own = own->seen > 0
               ? (be_overlap){own->kernels / own->seen, own->busy / own->seen,
                              own->copying / own->seen, own->seen / fmax(1, (double)site->ticks)}
               : (be_overlap){usual, usual, 0, 0};
}

/* Without a synchronise, the next launch would be made while the kernel runs. So the time that the
 * GPU is idle for that launch is the synchronise's doing, as far as its wait could have hidden it.
 */
static double hidden_ns(const be_trace *trace, const be_process_sums *sums,
                        const be_overlap *overlap, const be_probe_site *sync) {
    return fmin(overlap->busy * be_trace_ns(trace, 0, sync->ticks),
                sums->launch_ns * (double)sync->calls / fmax(1, fmax(sums->syncs, sums->launches)));
}

static void sum_calls(const be_trace *trace, be_overlap *overlaps, be_process_sums *sums) {
    const be_probe_site *const all = trace->table->sites, *const end =
                                                              all + trace->table->site_count;
    for (const be_probe_site *site = all; site < end; site++) {
        if (!site->process)
            continue;
        be_process_sums *own = BE_SUMS_OF(sums, site);
        turn_into_shares(trace, site, &overlaps[site - all]);
        own->syncs += site->kind == BE_CUDA_SYNC ? (double)site->calls : 0;
        if (site->kind == BE_CUDA_LAUNCH) {
            own->launches += (double)site->calls;
            own->launch_ns +=
                be_trace_ns(trace, site->longest, site->ticks) * (1 - overlaps[site - all].busy);
        }
    }
    for (const be_probe_site *site = all; site < end; site++)
        if (site->process && site->kind == BE_CUDA_SYNC)
            BE_SUMS_OF(sums, site)->hidden_ns +=
                hidden_ns(trace, BE_SUMS_OF(sums, site), &overlaps[site - all], site);
}

be_status be_sum_gpu(const be_evidence *evidence, be_overlap *overlaps, be_process_sums *sums,
                     be_error *error) {
    const be_trace *trace = evidence->trace;
    const be_probe_table *table = trace->table;
    const size_t most = table->span_count + 1;
    be_stretch *stretches = calloc(2 * most, sizeof *stretches);
    uint64_t *lengths = calloc(2 * most, sizeof *lengths);
    const bool room = stretches && lengths;
    for (uint32_t i = 0; room && i < table->process_count; i++) {
        if (!table->processes[i].cuda_begin)
            continue;
        add_overlaps(table, i + 1,
                     (busy_times[]){{stretches, lengths, 0}, {stretches + most, lengths + most, 0}},
                     overlaps);
        sums[i].exit_ns = exit_ns(evidence, &table->processes[i]);
    }
    free(stretches), free(lengths);
    sum_calls(trace, overlaps, sums);
    return room ? BE_OK : BE_NO_MEMORY(error);
}

static be_cost start_cost(const be_evidence *evidence, const be_process_sums *sums,
                          const be_line *line) {
    const be_trace *trace = evidence->trace;
    be_cost cost = {.ns = BE_SUM(line, ticks) * trace->tick_ns,
                    .remedy = {"Keep the process alive for more work, or stay on the CPU"}};
    uint32_t counted = 0;
    BE_EACH_SITE(site, line) {
        const be_probe_process *process = be_process_of(trace, site);
        if (site->process != counted) {
            cost.calls++;
            /* The driver loads the probe within cuInit, so the first call that is seen follows it.
             */
            cost.ns += BE_SUMS_OF(sums, site)->exit_ns +
                       fmin(evidence->prices.driver_ns,
                            be_trace_ns(trace, process->begin + process->own_ticks, site->first));
        }
        counted = site->process;
    }
    cost.saving_ns = cost.ns /= be_processes_at_once(line);
    return cost;
}

static double overhead_share(const be_trace *trace, const be_process_sums *sums,
                             const be_overlap *overlap, const be_probe_site *site) {
    const double idle = 1 - overlap->busy;
    if (site->kind == BE_CUDA_COPY)
        return fmax(1 - overlap->kernels, overlap->copying);
    if (site->kind == BE_CUDA_SYNC)
        return idle +
               hidden_ns(trace, sums, overlap, site) / fmax(1, be_trace_ns(trace, 0, site->ticks));
    return site->kind == BE_CUDA_LAUNCH ? idle * (1 - sums->hidden_ns / fmax(1, sums->launch_ns))
                                        : idle;
}

/* The bytes have to cross in any case, and locking their pages has a price too. */
static void advise_on_copies(const be_evidence *evidence, const be_line *line, be_cost *cost) {
    const be_prices *prices = &evidence->prices;
    const double at_once = be_threads_at_once(line),
                 crossing_ns = cost->bytes * prices->copy_ns_per_byte / at_once;
    double buffer_bytes = 0;
    BE_EACH_SITE(site, line) {
        buffer_bytes += fmin((double)site->slow_bytes,
                             site->high ? (double)(site->high - site->low) : INFINITY);
    }
    const double pinned_ns = crossing_ns + buffer_bytes * prices->pin_ns_per_byte / at_once;
    if (cost->bytes > 0 && cost->bytes < small_copy_bytes * cost->calls) {
        cost->saving_ns -= fmin(crossing_ns, cost->saving_ns);
        cost->remedy = (be_text){"Leave the values on the GPU, and copy many at once"};
    } else if (2 * cost->slow_bytes > cost->bytes && crossing_ns > 0 && pinned_ns < cost->ns) {
        cost->saving_ns = cost->ns - pinned_ns;
        cost->remedy =
            (be_text){"Page-lock the host's buffer once, with cudaHostRegister or cudaMallocHost"};
    } else {
        cost->saving_ns = NAN;
        cost->remedy =
            (be_text){"Keep the data on the GPU, or copy it on another stream while kernels run"};
    }
}

be_cost be_gpu_cost(const be_evidence *evidence, const be_process_sums *sums,
                    const be_overlap *overlaps, const be_line *line) {
    static const char *const remedies[BE_COST_KINDS] = {
        [BE_CUDA_ALLOC] = "Allocate the memory once and use it again",
        [BE_CUDA_LAUNCH] = "Launch fewer and larger kernels, or replay them as a CUDA graph",
        [BE_CUDA_SYNC] = "Synchronise only where the host needs a result",
        [BE_CUDA_COPY] = ""};
    if (line->kind == BE_CUDA_START)
        return start_cost(evidence, sums, line);
    const be_trace *trace = evidence->trace;
    const double at_once = be_threads_at_once(line);
    be_cost cost = {.calls = BE_SUM(line, calls),
                    .remedy = be_textf("%s", remedies[line->kind]),
                    .bytes = BE_SUM(line, bytes),
                    .slow_bytes = BE_SUM(line, slow_bytes)};
    double seen = 0;
    BE_EACH_SITE(site, line) {
        const be_overlap *overlap = &overlaps[site - trace->table->sites];
        const double share = overhead_share(trace, BE_SUMS_OF(sums, site), overlap, site) / at_once;
        cost.ns += share * be_trace_ns(trace, 0, site->ticks);
        /* One call stays. The longest is likely to be the first, which also loads the kernel. */
        cost.saving_ns +=
            site->calls > 1 ? share * be_trace_ns(trace, site->longest, site->ticks) : 0;
        seen += overlap->seen;
    }
    if (line->kind == BE_CUDA_COPY)
        advise_on_copies(evidence, line, &cost);
    cost.saving_ns = seen > 0 ? cost.saving_ns : NAN;
    return cost;
}
