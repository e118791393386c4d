/* From the evidence to all that an audit says. */
#include "audit/findings.h"

#include "audit/cpu_costs.h"
#include "audit/gpu_costs.h"
#include "records/audit.h"

#include <stdlib.h>

enum { MOST_COSTS = 200 };

/* Threads are idle if they live for half of the run, and compute for less than this share of that.
 */
static const double idle_share = 0.05;

/* A program that watching slows by more may behave otherwise. In a short run that is only loading.
 */
static const double rough_slowdown = 1.5, least_judged_ns = 50e6;

typedef struct analysis {
    const be_evidence *evidence;
    const be_trace *trace;
    be_process_sums *sums;
    be_overlap *overlaps;
    double scale; /* from the watched run's times to those of a plain one */
} analysis;

static json_t *place_to_json(const json_t *place) {
    json_t *json = json_object();
    for (const char *const *key =
             (const char *[]){"file", "line", "function", "module", "address", NULL};
         *key; key++)
        json_object_set(json, *key,
                        json_object_get(place, *key) ? json_object_get(place, *key) : json_null());
    return json;
}

static json_t *cost_to_json(const analysis *a, be_activity kind, const json_t *place,
                            be_cost cost) {
    const double ns = fmin(cost.ns * a->scale, a->evidence->wall_ns),
                 saving_ns = isnan(cost.saving_ns) ? NAN : fmin(cost.saving_ns * a->scale, ns);
    json_t *json = json_pack("{ss}", "kind", be_activity_names[kind]);
    json_object_update_new(json, place_to_json(place));
    json_object_update_new(json, json_pack("{sI so so ss}", "calls",
                                           (json_int_t)fmin(round(cost.calls), 1e15), "ns",
                                           be_json_number(ns), "saving_ns",
                                           be_json_number(saving_ns), "remedy", cost.remedy.text));
    const struct {
        const char *key;
        double value;
    } details[] = {{"work_ns", cost.work_ns},
                   {"bytes", kind == BE_PAGE_FAULTS ? cost.slow_bytes : cost.bytes},
                   {"pageable_bytes", kind == BE_CUDA_COPY ? cost.slow_bytes : 0}};
    for (size_t i = 0; i < BE_COUNT(details); i++)
        if (details[i].value > 0)
            json_object_set_new(json, details[i].key,
                                json_integer((json_int_t)fmin(round(details[i].value), 1e18)));
    return json;
}

static void insert_by_weight(json_t *costs, json_t *cost) {
    size_t at = json_array_size(costs);
    while (at > 0 && be_weight_ns(json_array_get(costs, at - 1)) < be_weight_ns(cost))
        at--;
    json_array_insert_new(costs, at, cost);
    json_array_remove(costs, MOST_COSTS);
}

/* Whether only threads and processes use it that nothing is seen to wait for. The delays of threads
 * have been followed more closely than this. */
static bool is_aside(const analysis *a, const be_line *line) {
    BE_EACH_SITE(site, line) {
        const be_probe_process *process = be_process_of(a->trace, site);
        const bool side_thread =
            line->kind > BE_OPENMP && site->thread && site->thread != process->main_handle;
        if (!BE_SUMS_OF(a->sums, site)->aside && !(side_thread && be_hardly_waits(process)))
            return false;
    }
    return true;
}

static json_t *find_costs(const analysis *a) {
    json_t *costs = json_array();
    BE_EACH_LINE(line, a->trace) {
        be_cost cost = line->kind < BE_CUDA_START
                           ? be_cpu_cost(a->evidence, a->sums, line)
                           : be_gpu_cost(a->evidence, a->sums, a->overlaps, line);
        cost.saving_ns = is_aside(a, line) ? NAN : cost.saving_ns;
        if (cost.calls > 0 && cost.ns > 0)
            insert_by_weight(costs, cost_to_json(a, line->kind, line->place, cost));
    }
    const be_cost faults = be_unplaced_faults(a->evidence, a->sums);
    if (faults.ns * a->scale >= BE_NOTABLE_SHARE * a->evidence->wall_ns)
        insert_by_weight(costs, cost_to_json(a, BE_PAGE_FAULTS, NULL, faults));
    return costs;
}

static json_t *find_idle_threads(const analysis *a) {
    json_t *idle = json_array();
    BE_EACH_LINE(line, a->trace) {
        const double threads = BE_SUM(line, calls), life_ns = BE_SUM(line, threads.life_ns),
                     busy = (BE_SUM(line, threads.cpu_ns) + BE_SUM(line, threads.queued_ns)) /
                            fmax(1, life_ns);
        if (2 * life_ns * a->scale <= threads * a->evidence->wall_ns || busy >= idle_share)
            continue;
        json_t *entry = place_to_json(line->place);
        json_object_update_new(
            entry,
            json_pack("{sI sf}", "threads", (json_int_t)fmin(threads, 1e15), "busy_share", busy));
        json_array_append_new(idle, entry);
    }
    return idle;
}

/* The time when no watched process lived, and the share of the rest that they slept unseen. */
static double unexplained_ns(const analysis *a, be_stretch *lives) {
    const be_trace *trace = a->trace;
    double unseen_ns = 0, own_ns = 0, covered_ns = 0;
    /* One that was killed, or became a static program, is known until its last event. */
    BE_EACH_LINE(line, trace) {
        BE_EACH_SITE(site, line) {
            lives[site->process - 1].end = BE_MAX(lives[site->process - 1].end, site->last);
        }
    }
    for (size_t i = 0; i < trace->table->process_count; i++) {
        const be_probe_process *process = &trace->table->processes[i];
        const double slept_ns = be_trace_ns(trace, 0, process->delays[BE_UNSEEN_SLEEP]),
                     unseen_own_ns = be_unseen_ns(trace, a->sums, i);
        lives[i] = (be_stretch){process->begin, BE_MAX(lives[i].end, process->begin)};
        const uint64_t end = be_life_of_process(trace, (uint32_t)i).end;
        if (process->end || end < trace->end)
            lives[i].end = end + (uint64_t)(a->sums[i].exit_ns / trace->tick_ns);
        /* The driver sleeps while it starts, and that has its own cost. */
        unseen_ns +=
            fmax(0, unseen_own_ns - (process->cuda_begin ? a->evidence->prices.driver_ns : 0));
        own_ns +=
            fmax(0, be_trace_ns(trace, lives[i].begin, lives[i].end) - slept_ns) + unseen_own_ns;
    }
    for (size_t i = be_join_stretches(lives, trace->table->process_count); i-- > 0;)
        covered_ns += be_trace_ns(trace, lives[i].begin, lives[i].end);
    return fmax(0, be_trace_ns(trace, trace->begin, trace->end) -
                       covered_ns * (1 - unseen_ns / fmax(1, own_ns)));
}

static json_t *find_limits(const analysis *a) {
    const be_probe_table *table = a->trace->table;
    json_t *limits = json_array();
    const char *no_cuda = "";
    bool cut = false;
    for (const be_probe_process *p = table->processes; p < table->processes + table->process_count;
         p++) {
        no_cuda = *p->no_cuda ? p->no_cuda : no_cuda;
        cut |= p->cuda_begin && !p->cuda_end && !*p->no_cuda;
    }
    const struct {
        bool met;
        be_text why;
    } all[] = {
        {table->process_count == 0,
         {"the probe could not be loaded: the program is linked statically, is setuid, or may not "
          "map 100 MiB more"}},
        {1 / a->scale > rough_slowdown && a->evidence->wall_ns > least_judged_ns,
         be_textf("the watched run took %s× as long as a plain one, so the estimates are rough",
                  be_format_number(1 / a->scale).text)},
        {*no_cuda, be_textf("it uses CUDA, which was not watched: %s", no_cuda)},
        {cut, {"a process ended without calling exit, so its last work on the GPU was not seen"}},
        {table->process_count == BE_MOST_PROCESSES_WATCHED,
         be_textf("only its first %d processes were watched", BE_MOST_PROCESSES_WATCHED)},
        {table->site_count == BE_MOST_SITES || table->region_count == BE_MOST_REGIONS,
         {"the probe's table was full, so calls from some places were not counted"}}};
    for (size_t i = 0; i < BE_COUNT(all); i++)
        if (all[i].met)
            json_array_append_new(limits, be_json_text(all[i].why.text));
    return limits;
}

static json_t *find_all(const analysis *a, be_stretch *lives) {
    const be_trace *trace = a->trace;
    const be_probe_table *table = trace->table;
    double threads = 0, running_ns = 0, kernel_ns = 0, system_ns = 0, user_ns = 0;
    BE_EACH_LINE(line, trace) {
        threads += line->kind == BE_THREAD_CREATE ? BE_SUM(line, calls) : 0;
        running_ns += BE_SUM(line, threads.cpu_ns) + BE_SUM(line, threads.queued_ns);
    }
    for (const be_probe_process *p = table->processes; p < table->processes + table->process_count;
         p++) {
        running_ns += (double)(p->main_thread.cpu_ns + p->main_thread.queued_ns);
        kernel_ns += be_trace_ns(trace, 0, p->kernel_ticks);
        system_ns += (double)p->system_ns, user_ns += (double)p->user_ns;
    }
    return json_pack(
        "{sf sI so sf sf sf si sf so so}", "wall_ns", a->evidence->wall_ns, "threads_created",
        (json_int_t)fmin(threads, 1e15), "costs", find_costs(a), "unexplained_ns",
        fmin(unexplained_ns(a, lives) * a->scale, a->evidence->wall_ns), "kernel_ns", kernel_ns,
        "system_share", system_ns / fmax(1, system_ns + user_ns), "cpus", (int)a->evidence->cpus,
        "running_threads", running_ns / fmax(1, be_trace_ns(trace, trace->begin, trace->end)),
        "idle_threads", find_idle_threads(a), "limits", find_limits(a));
}

/* The probe's own time lies outside the calls that it times, but for what CUPTI adds within CUDA's.
 * That, and the drift between two runs, are taken out by scaling the watched run to the plain one.
 */
static double scale_of(const be_evidence *evidence) {
    const be_trace *trace = evidence->trace;
    uint64_t own_ticks = 0;
    for (uint32_t i = 0; i < trace->table->process_count; i++)
        own_ticks = BE_MAX(own_ticks, trace->table->processes[i].own_ticks);
    return evidence->wall_ns / fmax(1, be_trace_ns(trace, trace->begin + own_ticks, trace->end));
}

be_status be_audit_findings(const be_evidence *evidence, json_t **audit, be_error *error) {
    const be_probe_table *table = evidence->trace->table;
    const analysis a = {evidence, evidence->trace, calloc(table->process_count + 1, sizeof *a.sums),
                        calloc(table->site_count + 1, sizeof *a.overlaps), scale_of(evidence)};
    be_stretch *lives = calloc(table->process_count + 1, sizeof *lives);
    *audit = NULL;
    if (a.sums && a.overlaps && lives && be_sum_gpu(evidence, a.overlaps, a.sums, error) == BE_OK) {
        be_sum_cpu(evidence, a.sums);
        *audit = find_all(&a, lives);
    }
    free(a.sums), free(a.overlaps), free(lives);
    return *audit ? BE_OK : BE_NO_MEMORY(error);
}
