/* The user's line may lie many frames above a call, as it does through std::thread or Thrust.
 * Unwinding a stack takes microseconds, so it is done once for each chain of callers. The site
 * keeps where on the stack each return address was, and a later call only looks at those places. */
#include "probe/sites.h"

#include "base/random.h"
#include "probe/mappings.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

/* A recursive program can have any number of chains. Past these limits, a site stands for every
 * call from its nearest caller. */
enum { LONGEST_LIST = 256, MOST_CHAINS = BE_MOST_SITES / 4 * 3 };

enum { LISTS = 4096, LARGEST_FRAME_WORDS = 512 };

static atomic_uint lists[LISTS];

static uint32_t number_of(const be_probe_site *site) {
    return site ? (uint32_t)(site - be_probe.table->sites) + 1 : 0;
}

typedef struct walk {
    be_probe_site *site;
    uint32_t most;
    const uintptr_t *below; /* where the frame before this one ends */
    bool reached;           /* the program's own frames */
} walk;

/* Where the frame that ends at `above` keeps its return address. */
static const uintptr_t *find_slot(const uintptr_t *below, const uintptr_t *above,
                                  uintptr_t address) {
    const uintptr_t *slot = above - 1;
    for (int i = 0; i < LARGEST_FRAME_WORDS && slot >= below; i++, slot--)
        if (*slot == address)
            return slot;
    return NULL;
}

static _Unwind_Reason_Code take_frame(struct _Unwind_Context *context, void *data) {
    walk *w = data;
    be_probe_site *site = w->site;
    int after_signal = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &after_signal);
    const uintptr_t *below = w->below;
    w->below = (const uintptr_t *)_Unwind_GetCFA(context); // NOLINT(performance-no-int-to-ptr)
    /* Beyond a signal's handler lies another stack. */
    if (!address || after_signal)
        return _URC_END_OF_STACK;
    if (!(w->reached |= address == site->caller))
        return _URC_NO_REASON;
    const uintptr_t slot = (uintptr_t)find_slot(below, w->below, address),
                    words = (slot - site->stack) / sizeof slot;
    site->frames[site->depth++] =
        (be_probe_frame){address, be_mapping_at(address - 1, site->generation),
                         site->stack && words < UINT32_MAX ? (uint32_t)words : 0};
    return site->depth < w->most ? _URC_NO_REASON : _URC_END_OF_STACK;
}

typedef struct key {
    uint32_t kind, generation;
    const uintptr_t *stack;
    const void *caller;
} key;

static be_probe_site *new_site(key k, uintptr_t body, uint32_t most_frames) {
    const uint32_t number = be_claim(&be_probe.table->site_count, BE_MOST_SITES);
    if (!number)
        return NULL;
    const int program_errno = errno;
    const bool was_busy = be_self.busy;
    be_self.busy = true;
    be_probe_site *site = &be_probe.table->sites[number - 1];
    site->kind = k.kind, site->generation = k.generation, site->process = be_probe.number;
    site->stack = (uintptr_t)k.stack, site->caller = (uintptr_t)k.caller;
    site->thread = k.stack ? pthread_self() : 0;
    if (body)
        site->frames[site->depth++] = (be_probe_frame){body, be_mapping_at(body, k.generation), 0};
    _Unwind_Backtrace(take_frame, &(walk){.site = site, .most = most_frames});
    be_set(&site->first, be_ticks());
    be_self.busy = was_busy;
    errno = program_errno;
    return site;
}

be_probe_site *be_new_shared_site(be_activity kind, uintptr_t body, const void *caller) {
    return new_site((key){kind, be_generation(), NULL, caller}, body, BE_MOST_FRAMES);
}

/* From the nearest caller up, so that a slot is read only if the frames below it are as they were.
 */
static bool matches(const be_probe_site *site, key k) {
    if (site->stack != (uintptr_t)k.stack || site->caller != (uintptr_t)k.caller ||
        site->kind != k.kind)
        return false;
    for (const be_probe_frame *frame = site->frames; k.stack && frame < site->frames + site->depth;
         frame++)
        if (frame->slot && k.stack[frame->slot] != frame->address)
            return false;
    return true;
}

static be_probe_site *find_or_add(key k) {
    be_probe_site *all = be_probe.table->sites;
    atomic_uint *list = &lists[be_mix((uintptr_t)k.stack * 31 + (uintptr_t)k.caller) % LISTS];
    int length = 0;
    for (uint32_t at = *list; at && all[at - 1].generation == k.generation;
         at = all[at - 1].next, length++)
        if (matches(&all[at - 1], k))
            return &all[at - 1];
    if (k.stack && (length >= LONGEST_LIST || be_probe.table->site_count >= MOST_CHAINS))
        return NULL;
    be_probe_site *site = new_site(k, 0, k.stack ? BE_MOST_FRAMES : 1);
    if (site)
        site->next = *list;
    while (site && !atomic_compare_exchange_weak(list, &site->next, number_of(site)))
        continue;
    return site;
}

be_probe_site *be_site_here(be_activity kind, const void *caller) {
    const uint32_t generation = be_generation();
    be_probe_site *site = find_or_add((key){kind, generation, __builtin_frame_address(0), caller});
    return site ? site : find_or_add((key){kind, generation, NULL, caller});
}

uint32_t be_thread_id(void) {
    if (!be_self.id)
        be_self.id = (uint32_t)syscall(SYS_gettid);
    return be_self.id;
}

void be_add_span(const be_probe_site *site, be_activity activity, uint32_t lane, uint64_t begin,
                 uint64_t end) {
    be_probe_table *table = be_probe.table;
    const uint32_t most = activity < BE_CUDA_START || activity == BE_THREAD_JOIN
                              ? BE_MOST_DRAWN_SPANS
                              : BE_MOST_SPANS;
    const uint32_t number = be_probe.audits ? be_claim(&table->span_count, most) : 0;
    if (number)
        table->spans[number - 1] =
            (be_probe_span){begin, end, number_of(site), be_probe.number, activity, lane};
}

void be_count(be_probe_site *site, be_activity activity, uint64_t begin, uint64_t end) {
    if (!site)
        return;
    be_add(&site->ticks, be_since(begin, end));
    be_raise(&site->longest, be_since(begin, end));
    be_set(&site->last, end);
    be_add_span(site, activity, be_thread_id(), begin, end);
}

bool be_had_before(be_probe_site *site, uint64_t address, uint64_t bytes) {
    const uint64_t middle = address + bytes / 2;
    const bool had = site->low <= middle && middle < site->high;
    site->low = site->high ? BE_MIN(site->low, address) : address;
    site->high = BE_MAX(site->high, address + bytes);
    return had;
}
