/* Taking the pieces of a shared call.
 *
 * Each thread has a share, the same on every call, so that its data stays in its cache. It takes
 * that share's pieces from the front, through a word that nobody else looks at while all goes well.
 * A thread that has run out takes from the back of another's. A share's word is not reset between
 * calls: one that still names an earlier call stands for a share that is untouched.
 *
 * Whoever holds a piece keeps the call from ending, and may therefore read its job. A worker that
 * comes too late gets no piece, and reads nothing. */
#include "runtime/pool/steps.h"

enum { FRONT = 1, BACK = 1 << 8, COUNT_MASK = BACK - 1 };

_Static_assert((int)BE_MOST_PIECES <= (int)COUNT_MASK, "each end's count fits into its bits");

typedef struct pieces {
    unsigned begin, end;
} pieces;

static pieces left_in(uint64_t claims, uint64_t ticket) {
    const uint64_t taken = be_ticket_call(claims) == be_ticket_call(ticket) ? claims : 0;
    return (pieces){taken & COUNT_MASK,
                    be_ticket_pieces(ticket) - (unsigned)(taken / BACK & COUNT_MASK)};
}

/* Relaxed: see claim. */
static bool is_over(const be_hand *hand) {
    return hand->index > 0 &&
           atomic_load_explicit(&hand->pool->ticket, memory_order_relaxed) != hand->ticket;
}

/* The owner takes one piece, and a helper, for whom each claim is a cache miss, a part of the rest.
 *
 * Acquire and release: a word that names a later call was written by a thread that had seen that
 * call's ticket, so after reading it this thread sees that its own call is over. */
static inline __attribute__((always_inline)) pieces claim(const be_hand *hand, unsigned share,
                                                          bool *last) {
    atomic_uint_least64_t *word = &hand->pool->workers[share].claims;
    const uint64_t call = be_ticket_call(hand->ticket);
    for (uint64_t seen = atomic_load_explicit(word, memory_order_acquire);;) {
        be_step();
        const pieces left = left_in(seen, hand->ticket);
        *last = true;
        if (left.begin == left.end || (be_ticket_call(seen) != call && is_over(hand)))
            return (pieces){0};
        const bool own = share == hand->share;
        const unsigned count =
            own ? 1 : 1 + (left.end - left.begin) / (4 * be_ticket_shares(hand->ticket));
        const uint64_t next =
            (be_ticket_call(seen) == call ? seen : call) + (uint64_t)count * (own ? FRONT : BACK);
        *last = left.end - left.begin == count;
        be_step();
        if (atomic_compare_exchange_weak_explicit(word, &seen, next, memory_order_acq_rel,
                                                  memory_order_acquire))
            return own ? (pieces){left.begin, left.begin + 1}
                       : (pieces){left.end - count, left.end};
    }
}

/* A share, in the blocks that cuts are multiples of. */
typedef struct layout {
    be_pool_job job;
    uint64_t blocks, first, each, longer;
} layout;

static layout layout_of(const be_hand *hand, unsigned share) {
    const be_pool_job *job = hand->job;
    const uint64_t blocks = ((job->count - 1) >> job->chunk) + 1,
                   shares = be_ticket_shares(hand->ticket), count = be_ticket_pieces(hand->ticket);
    if (blocks == shares)
        return (layout){*job, blocks, share, 1, 0};
    const uint64_t first = be_share_begin(blocks, shares, share),
                   length = be_share_begin(blocks, shares, share + 1) - first;
    return count == 1 ? (layout){*job, blocks, first, length, 0}
                      : (layout){*job, blocks, first, length / count, length % count};
}

static uint64_t item_at(const layout *share, unsigned piece) {
    const uint64_t block = share->first + share->each * piece + BE_MIN(piece, share->longer);
    return block == share->blocks ? share->job.count : block << share->job.chunk;
}

static inline __attribute__((always_inline)) void drain(be_hand *hand, unsigned share) {
    bool last;
    pieces got = claim(hand, share, &last);
    if (got.begin == got.end)
        return;
    be_step();
    be_taken_over(&hand->pool->job);
    const layout cuts = layout_of(hand, share);
    if (hand->environment)
        be_thread_environment_adopt(hand->environment, &hand->pool->environment);
    while (got.begin < got.end) {
        hand->taken += got.end - got.begin;
        if (!hand->skips)
            cuts.job.fn(cuts.job.context, item_at(&cuts, got.begin), item_at(&cuts, got.end),
                        hand->index);
        got = last ? (pieces){0} : claim(hand, share, &last);
    }
    if (hand->environment) {
        be_thread_environment_return(hand->environment);
        be_pool_report(hand->pool, hand->index, be_ticket_call(hand->ticket) | hand->taken);
        be_thread_environment_review(hand->environment);
    }
}

void be_hand_run_own(be_hand *hand) {
    if (hand->share < be_ticket_shares(hand->ticket))
        drain(hand, hand->share);
}

/* Among equals, the nearest after its own, so that helpers spread out. Relaxed: it is a guess, and
 * an old value never shows fewer pieces than there are. */
static bool find_fullest(const be_hand *hand, unsigned *share) {
    const unsigned shares = be_ticket_shares(hand->ticket);
    unsigned most = 0;
    for (unsigned step = 1; step <= shares; step++) {
        const unsigned next = BE_MIN(hand->share, shares - 1) + step,
                       at = next - (next >= shares ? shares : 0);
        const pieces left =
            left_in(atomic_load_explicit(&hand->pool->workers[at].claims, memory_order_relaxed),
                    hand->ticket);
        *share = left.end - left.begin > most ? at : *share;
        most = BE_MAX(most, left.end - left.begin);
    }
    return most > 0;
}

void be_hand_help(be_hand *hand) {
    for (unsigned share = 0; !is_over(hand) && find_fullest(hand, &share);)
        drain(hand, share);
}
