#include "audit/timeline.h"

#include "base/text.h"
#include "records/audit.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOMENTS = 280,
    THREAD_ROWS = 12,
    STREAM_ROWS = 6,
    ROWS = THREAD_ROWS + STREAM_ROWS,
    THREAD_IDS = 1 << 22, /* Linux has no more */
    CLOSE_UP_EVENTS = 8
};

static const be_shade shades[BE_ACTIVITIES] = {
    [BE_THREAD_CREATE] = BE_SHADE_CREATING, [BE_LOCK] = BE_SHADE_LOCK,
    [BE_WAIT] = BE_SHADE_WAITING,           [BE_OPENMP] = BE_SHADE_REGION,
    [BE_CUDA_START] = BE_SHADE_CUDA,        [BE_CUDA_ALLOC] = BE_SHADE_CUDA,
    [BE_CUDA_LAUNCH] = BE_SHADE_CUDA,       [BE_CUDA_SYNC] = BE_SHADE_WAITING,
    [BE_CUDA_COPY] = BE_SHADE_CUDA,         [BE_THREAD_LIFE] = BE_SHADE_RUNNING,
    [BE_THREAD_JOIN] = BE_SHADE_WAITING,    [BE_GPU_KERNEL] = BE_SHADE_KERNEL,
    [BE_GPU_COPY] = BE_SHADE_COPY};

/* Threads that do not live at the same time share a row. */
typedef struct row {
    be_probe_span first;
    uint64_t end;
    unsigned threads;
    double shares[MOMENTS][BE_SHADES];
} row;

typedef struct picture {
    const be_trace *trace;
    be_stretch window;
    row rows[ROWS];
    uint8_t row_of_thread[THREAD_IDS]; /* from 1 */
} picture;

uint64_t be_drawn_until(const be_trace *trace) {
    const be_probe_span *last = &trace->table->spans[BE_MOST_DRAWN_SPANS - 1];
    return trace->table->span_count < BE_MOST_DRAWN_SPANS || !last->process ? trace->end
                                                                            : last->end;
}

static bool is_shown(const picture *p, const be_probe_span *span) {
    return span->process && span->begin < p->window.end && span->end > p->window.begin;
}

static void paint(const picture *p, row *r, const be_probe_span *span) {
    const double length = (double)(p->window.end - p->window.begin) / MOMENTS,
                 from = (double)(BE_MAX(span->begin, p->window.begin) - p->window.begin) / length,
                 to = (double)(BE_MIN(span->end, p->window.end) - p->window.begin) / length;
    for (int at = (int)from; at < to && at < MOMENTS; at++) {
        const double share = fmin(to, at + 1) - fmax(from, at);
        r->shares[at][shades[span->kind]] += share;
        if (span->kind < BE_GPU_KERNEL && span->kind != BE_THREAD_LIFE)
            r->shares[at][BE_SHADE_RUNNING] -= share;
    }
}

static int by_begin(const void *left, const void *right) {
    const be_probe_span *a = left, *b = right;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

/* A main thread keeps its row to itself. */
static void seat_threads(picture *p, be_probe_span *lives) {
    const be_probe_table *table = p->trace->table;
    size_t count = 0;
    for (uint32_t i = 0; i < table->process_count; i++)
        lives[count++] = be_life_of_process(p->trace, i);
    for (const be_probe_span *span = table->spans; span < table->spans + table->span_count; span++)
        if (span->kind == BE_THREAD_LIFE)
            lives[count++] = *span;
    qsort(lives, count, sizeof *lives, by_begin);
    for (const be_probe_span *life = lives; life < lives + count; life++) {
        row *r = p->rows;
        while (r < p->rows + THREAD_ROWS && r->threads &&
               (r->end > life->begin || !r->first.site != !life->site))
            r++;
        if (r == p->rows + THREAD_ROWS || !is_shown(p, life))
            continue;
        r->first = r->threads++ ? r->first : *life, r->end = life->end;
        p->row_of_thread[life->lane % THREAD_IDS] = (uint8_t)(r - p->rows + 1);
        paint(p, r, life);
    }
}

static row *row_of(picture *p, const be_probe_span *span) {
    if (span->kind < BE_GPU_KERNEL)
        return p->row_of_thread[span->lane % THREAD_IDS]
                   ? &p->rows[p->row_of_thread[span->lane % THREAD_IDS] - 1]
                   : NULL;
    for (row *r = p->rows + THREAD_ROWS; r < p->rows + ROWS; r++) {
        if (!r->threads)
            r->first = *span, r->threads = 1;
        if (r->first.process == span->process && r->first.lane == span->lane)
            return r;
    }
    return NULL;
}

static be_text label_of(const picture *p, const row *r) {
    const char *name = p->trace->table->processes[r->first.process - 1].name;
    if (r >= p->rows + THREAD_ROWS)
        return be_textf("stream %u", r->first.lane);
    if (r->threads > 1)
        return be_textf("%s %s in turn", be_format_count(r->threads).text,
                        r->first.site ? "threads" : "processes");
    return be_textf(r->first.site ? "a thread of %s" : "%s", name);
}

/* A moment has one shade. What others had of it is carried on, so that many short events show in
 * their true proportions. */
static json_t *moments_of(const row *r) {
    char letters[MOMENTS];
    double owed[BE_SHADES + 1] = {0};
    for (int at = 0; at < MOMENTS; at++) {
        double empty = 1;
        int best = BE_SHADES;
        for (int shade = 0; shade <= BE_SHADES; shade++) {
            const double share = fmax(0, shade < BE_SHADES ? r->shares[at][shade] : empty);
            empty -= share, owed[shade] += share;
            if (share > 1e-6 && (best == BE_SHADES || owed[shade] > owed[best]))
                best = shade;
        }
        owed[best] -= 1;
        letters[at] = (char)(best == BE_SHADES ? ' ' : 'a' + best);
    }
    return json_stringn(letters, MOMENTS);
}

static json_t *timeline_of(const be_trace *trace, be_stretch window) {
    const be_probe_table *table = trace->table;
    picture *p = calloc(1, sizeof *p);
    be_probe_span *lives = calloc(table->process_count + table->span_count + 1, sizeof *lives);
    json_t *rows = json_array();
    if (p && lives && window.begin < window.end) {
        p->trace = trace, p->window = window;
        seat_threads(p, lives);
        for (const be_probe_span *span = table->spans; span < table->spans + table->span_count;
             span++)
            if (span->kind != BE_THREAD_LIFE && is_shown(p, span) && row_of(p, span))
                paint(p, row_of(p, span), span);
        for (const row *r = p->rows; r < p->rows + ROWS; r++)
            if (r->threads)
                json_array_append_new(rows, json_pack("{so so}", "label",
                                                      be_json_text(label_of(p, r).text), "moments",
                                                      moments_of(r)));
    }
    free(p), free(lives);
    return json_pack("{sf sf so}", "begin_ns", be_trace_ns(trace, trace->begin, window.begin),
                     "end_ns", be_trace_ns(trace, trace->begin, window.end), "rows", rows);
}

json_t *be_timelines(const be_trace *trace, be_activity kind) {
    const be_probe_span *spans = trace->table->spans;
    const uint32_t drawn = BE_MIN(trace->table->span_count, BE_MOST_DRAWN_SPANS);
    json_t *all =
        json_pack("[o]", timeline_of(trace, (be_stretch){trace->begin, be_drawn_until(trace)}));
    json_object_set_new(json_array_get(all, 0), "cut",
                        json_boolean(be_drawn_until(trace) < trace->end));
    uint32_t count = 0, seen = 0;
    for (uint32_t i = 0; i < drawn; i++)
        count += spans[i].process && spans[i].kind == kind;
    be_stretch window = {UINT64_MAX, 0};
    for (uint32_t i = 0; i < drawn && seen <= count / 2 + CLOSE_UP_EVENTS; i++)
        if (spans[i].process && spans[i].kind == kind && seen++ >= count / 2)
            window = (be_stretch){BE_MIN(window.begin, spans[i].begin),
                                  BE_MAX(window.end, spans[i].begin)};
    if (count > 5 * CLOSE_UP_EVENTS)
        json_array_append_new(all, timeline_of(trace, window));
    return all;
}
