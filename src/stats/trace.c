#include "stats/trace.h"

#include <stdlib.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_object_and_weight(const void *left, const void *right) {
    const be_probe_site *a = *(const be_probe_site *const *)left,
                        *b = *(const be_probe_site *const *)right;
    return a->process != b->process     ? ORDER(a->process, b->process)
           : a->kind != b->kind         ? ORDER(a->kind, b->kind)
           : a->object != b->object     ? ORDER(a->object, b->object)
           : a->overhead != b->overhead ? ORDER(b->overhead, a->overhead)
                                        : ORDER(b->ticks, a->ticks);
}

static json_t *place_of(const be_trace *trace, const be_probe_site *site) {
    return json_array_get(trace->places, (size_t)(site - trace->table->sites));
}

static const char *key_of(const be_trace *trace, const be_probe_site *site) {
    return be_json_string_at(place_of(trace, site), "key");
}

typedef struct keyed {
    const char *key;
    const be_probe_site *site, *leader;
} keyed;

static int by_line(const void *left, const void *right) {
    const keyed *a = left, *b = right;
    const int by_key = strcmp(a->key, b->key);
    return a->site->kind != b->site->kind         ? ORDER(a->site->kind, b->site->kind)
           : by_key                               ? by_key
           : a->site->process != b->site->process ? ORDER(a->site->process, b->site->process)
                                                  : ORDER(a->site->thread, b->site->thread);
}

/* Of the sites that share an object, the heaviest lends its place to the others. */
static void sort_into_lines(be_trace *trace, keyed *all, size_t count) {
    qsort(trace->sites, count, sizeof *trace->sites, by_object_and_weight);
    for (size_t i = 0; i < count; i++) {
        const be_probe_site *site = trace->sites[i], *leader = i ? all[i - 1].leader : site;
        if (!site->object || site->object != leader->object || site->kind != leader->kind ||
            site->process != leader->process)
            leader = site;
        all[i] = (keyed){key_of(trace, leader), site, leader};
    }
    qsort(all, count, sizeof *all, by_line);
    for (size_t i = 0; i < count; i++) {
        trace->sites[i] = all[i].site;
        if (i == 0 || all[i].site->kind != all[i - 1].site->kind ||
            strcmp(all[i].key, all[i - 1].key) != 0)
            trace->lines[trace->line_count++] = (be_line){
                all[i].site->kind, place_of(trace, all[i].leader), all[i].key, 0, &trace->sites[i]};
        trace->lines[trace->line_count - 1].count++;
    }
}

be_status be_trace_gather(be_trace *trace, be_error *error) {
    const size_t most = trace->table->site_count + 1;
    keyed *all = calloc(most, sizeof *all);
    trace->sites = calloc(most, sizeof *trace->sites);
    trace->lines = calloc(most, sizeof *trace->lines);
    const bool room = all && trace->sites && trace->lines;
    size_t count = 0;
    for (size_t i = 0; room && i + 1 < most; i++)
        if (trace->table->sites[i].process)
            trace->sites[count++] = &trace->table->sites[i];
    if (room)
        sort_into_lines(trace, all, count);
    free(all);
    return room ? BE_OK : BE_NO_MEMORY(error);
}

void be_trace_free(be_trace *trace) {
    json_decref(trace->places);
    free(trace->lines);
    free(trace->sites);
}

const be_line *be_trace_find(const be_trace *trace, const char *key) {
    BE_EACH_LINE(line, trace) {
        if (strcmp(line->key, key) == 0)
            return line;
    }
    return NULL;
}

be_probe_span be_life_of_process(const be_trace *trace, uint32_t index) {
    const be_probe_process *all = trace->table->processes, *own = &all[index];
    uint64_t end = own->end;
    for (uint32_t i = index + 1; !end && i < trace->table->process_count; i++)
        end = all[i].pid == own->pid ? all[i].begin : 0;
    return (be_probe_span){
        own->begin,        BE_MAX(own->begin, end ? end : trace->end), 0, index + 1, BE_THREAD_LIFE,
        (uint32_t)own->pid};
}

double be_sum_at(const be_line *line, size_t offset) {
    double sum = 0;
    BE_EACH_SITE(site, line) {
        sum += (double)*(const be_counter *)((const char *)site + offset);
    }
    return sum;
}

static int by_begin(const void *left, const void *right) {
    return ORDER(((const be_stretch *)left)->begin, ((const be_stretch *)right)->begin);
}

size_t be_join_stretches(be_stretch *all, size_t count) {
    qsort(all, count, sizeof *all, by_begin);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && all[i].begin <= all[kept - 1].end)
            all[kept - 1].end = BE_MAX(all[kept - 1].end, all[i].end);
        else
            all[kept++] = all[i];
    }
    return kept;
}

static double length_of(const be_stretch *all, size_t count) {
    double ticks = 0;
    for (size_t i = 0; i < count; i++)
        ticks += (double)(all[i].end - all[i].begin);
    return ticks;
}

/* Each uses the line from its first call until its last. */
static double at_once(const be_line *line, bool threads) {
    be_stretch *uses = calloc(line->count, sizeof *uses);
    size_t count = 0;
    for (size_t i = 0; uses && i < line->count; i++) {
        const be_probe_site *site = line->sites[i];
        const be_stretch own = {site->first, BE_MAX(site->first, site->last)};
        if (i == 0 || site->process != line->sites[i - 1]->process ||
            (threads && site->thread != line->sites[i - 1]->thread))
            uses[count++] = own;
        uses[count - 1] = (be_stretch){BE_MIN(uses[count - 1].begin, own.begin),
                                       BE_MAX(uses[count - 1].end, own.end)};
    }
    const double sum = length_of(uses, count),
                 whole = count ? length_of(uses, be_join_stretches(uses, count)) : 0;
    free(uses);
    return whole > 0 ? sum / whole : 1;
}

double be_threads_at_once(const be_line *line) {
    return at_once(line, true);
}

double be_processes_at_once(const be_line *line) {
    return at_once(line, false);
}
