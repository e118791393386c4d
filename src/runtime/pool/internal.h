/* The pool's memory, laid out so that each cache line has one usual writer. */
#ifndef BE_RUNTIME_POOL_INTERNAL_H
#define BE_RUNTIME_POOL_INTERNAL_H

#include "runtime/forks.h"
#include "runtime/machine/machine.h"
#include "runtime/machine/placement.h"
#include "runtime/pool/cpu_contention.h"
#include "runtime/pool/gap_predictor.h"
#include "runtime/pool/thread_environment.h"

#include <stdalign.h>
#include <stdatomic.h>

/* Stands between the steps of the protocol. The stress test builds the pool with delays here. */
#ifdef BE_STRESS
void be_step(void);
#else
static inline void be_step(void) {
}
#endif

typedef struct be_pool_job {
    be_pool_fn *fn; /* NULL: exit */
    void *context;
    uint64_t count;
    uint64_t chunk;  /* in a shared call, the base-2 logarithm of what cuts are multiples of */
    int64_t spin_ns; /* in a joined call, how long threads spin for each other and for the next */
} be_pool_job;

/* A ticket numbers a call, and says in its low bits who takes part. So a worker that is left out or
 * late learns that without reading the job, which the next call may be rewriting.
 *
 * With no pieces it is a joined call, be_pool_for's, which waits for each of its workers. Otherwise
 * it is a shared one, where each thread's share has so many pieces, and anyone may take them. */
enum {
    BE_TICKET_THREADS = (1 << 13) - 1,
    BE_TICKET_PIECES_SHIFT = 13,
    BE_MOST_PIECES = 255,
    BE_TICKET_EAGER = 1 << 21,     /* whoever has ended helps at once */
    BE_TICKET_ALL_HANDS = 1 << 22, /* workers on contended CPUs take part too */
    BE_TICKET_MISSING_SHIFT = 23, /* so many threads get no share, since their CPUs are contended */
    BE_MOST_MISSING = 15,
    BE_TICKET_CALL_SHIFT = 27
};

_Static_assert(BE_POOL_MAX_THREADS <= BE_TICKET_THREADS, "a ticket holds any thread count");

static inline unsigned be_ticket_threads(uint64_t ticket) {
    return ticket & BE_TICKET_THREADS;
}

static inline unsigned be_ticket_shares(uint64_t ticket) {
    return be_ticket_threads(ticket) - (ticket >> BE_TICKET_MISSING_SHIFT & BE_MOST_MISSING);
}

static inline unsigned be_ticket_pieces(uint64_t ticket) {
    return ticket >> BE_TICKET_PIECES_SHIFT & BE_MOST_PIECES;
}

/* The ticket without its low bits, where words that belong to a call keep their counts. */
static inline uint64_t be_ticket_call(uint64_t ticket) {
    return ticket >> BE_TICKET_CALL_SHIFT << BE_TICKET_CALL_SHIFT;
}

#define BE_NO_CALL UINT64_MAX

typedef enum be_worker_state {
    BE_AWAKE,
    BE_CALLED, /* it has been woken, and is not running yet */
    BE_DOZING, /* asleep until a set time */
    BE_ASLEEP
} be_worker_state;

typedef struct be_worker {
    /* The last joined call that it served; or a shared call, and the pieces of it that it has run.
     */
    alignas(BE_LINE_BYTES) atomic_uint_least64_t finished;

    /* A call, and the pieces taken from the back (<< 8) and the front of the share with this
     * number. */
    alignas(BE_LINE_BYTES) atomic_uint_least64_t claims;

    alignas(BE_LINE_BYTES) atomic_uint state;
    atomic_uint
        share; /* its own. Relaxed: anyone may take any share, so an old value costs only time */
    atomic_bool contended; /* another program is using its CPU */
    atomic_int cpu;        /* 1 + the CPU on which it last spun for long; 0: none yet */
    unsigned index;
    int home_cpu;       /* that it was placed on; negative if it is never moved */
    unsigned bound_cpu; /* that it was last moved to */
    be_pool *pool;
    pthread_t thread;
} be_worker;

/* What workers do after a shared call. These are hints, so all accesses are relaxed: a stale or
 * mixed reading costs a needless spin or a late worker. */
typedef struct be_rest_hints {
    atomic_int_least64_t ended_ns;                     /* 0 while the call lasts */
    atomic_int_least64_t spin_ns, rise_ns, give_up_ns; /* as in be_rest */
    atomic_uint width;                                 /* the threads that they are for */
    atomic_int caller_clock;                           /* of its CPU time */
} be_rest_hints;

/* A fork and join moves one line out to all the workers, and one line back from each. */
struct be_pool {
    alignas(BE_LINE_BYTES) atomic_uint_least64_t ticket;
    be_pool_job job;

    /* Touched only by callers. */
    alignas(BE_LINE_BYTES) atomic_bool busy;
    uint64_t calls; /* counted here, since the workers' spinning keeps taking the ticket away */
    uint64_t waking_call; /* the last joined call that found the workers asleep */
    int64_t waking_end_ns;
    be_gap_predictor predictor;
    uint64_t widest_call; /* the last shared call that was as wide as hints.width */
    bool dealt;           /* some workers' shares are not those of their own numbers */
    int seen_cpu;         /* that the caller was last found on */
    bool binds_caller;
    atomic_bool pinned, entered; /* the second changes only under the lists' lock */
    unsigned caller_cpu;
    unsigned displaced; /* the worker that has left seen_cpu to the caller; 0: none */
    int64_t moved_ns, reviewed_ns, rehomed_ns;
    be_cpu_contention caller_contention;
    unsigned *spare_cpus, spare_count; /* allowed, and nobody's home */
    pthread_t caller;                  /* that has entered it */
    be_mask caller_mask;
    be_pool *entered_before;

    alignas(BE_LINE_BYTES) be_rest_hints hints;

    /* Seldom written, so reading them is nearly free. */
    alignas(BE_LINE_BYTES) be_thread_environment environment;
    unsigned threads, usable_cpus;
    unsigned forks; /* be_forks when it was made */
    int64_t spin_ns;

    /* Written only around sleeping. */
    alignas(BE_LINE_BYTES) atomic_uint job_event;
    atomic_uint done_event;
    atomic_bool caller_asleep;
    atomic_bool paused; /* worker 1 has had to wait since the caller last read the clock */
    atomic_uint relay;  /* the first worker to wake is to wake the others among so many threads */
    atomic_int_least64_t called_ns, waking_ns; /* the last wake-up, and how long they take */

    alignas(BE_LINE_BYTES) atomic_uint_least64_t next_chunk;

    be_worker workers[]; /* [0] stands for the caller */
};

_Static_assert(offsetof(be_pool, job) + sizeof(be_pool_job) <= 64,
               "a job must arrive in the line that announces it");

/* With its workers and its list of spare CPUs. */
#define BE_POOL_BYTES(threads, cpus)                                                               \
    (sizeof(be_pool) + (threads) * sizeof(be_worker) +                                             \
     ((cpus) * sizeof(unsigned) / BE_LINE_BYTES + 1) * BE_LINE_BYTES)

/* pool.c, for the loop, whose pool is static. */

/* Starts options->threads in this memory, on these CPUs unless they are NULL. */
be_status be_pool_start(be_pool *pool, const be_machine *machine, const be_pool_options *options,
                        const be_mask *cpus, be_error *error);
/* Ends the workers, unless a call is in progress. Later calls then find the pool busy. */
void be_pool_retire(be_pool *pool);

/* dispatch.c */

/* Sleeps once, unless done() holds. */
void be_pool_sleep(be_pool *pool, bool (*done)(const void *), const void *context);
/* Lets the CPU go if one of the ticket's other threads is waiting for it. */
void be_pool_give_way(be_pool *pool, uint64_t ticket, unsigned index);
/* Runs a joined call on this many threads, the caller among them. */
void be_pool_fork_join(be_pool *pool, unsigned threads, const be_pool_job *job);
/* A worker's side of that. False if the job is to exit. */
bool be_pool_serve(be_pool *pool, uint64_t ticket, unsigned worker, be_thread_environment *own,
                   int64_t *spin_ns);

static inline unsigned be_worker_bit(unsigned index) {
    return 1U << index % 32;
}

/* pieces.c: a thread's part in a shared call. */
typedef struct be_hand {
    be_pool *pool;
    uint64_t ticket;
    unsigned index, share;
    unsigned taken; /* pieces, so far in this call */
    /* The caller has its own copy, since reading the ticket's line would take that from the
     * workers. */
    const be_pool_job *job;
    be_thread_environment *environment; /* a worker's; NULL for the caller */
    bool skips; /* it takes pieces without running them, since a range has thrown */
} be_hand;

void be_hand_run_own(be_hand *hand);
/* Takes from other threads' shares until no piece is left. */
void be_hand_help(be_hand *hand);

/* share.c: wakes the sleepers among so many threads, or just one that then wakes the rest. */
void be_pool_rouse(be_pool *pool, unsigned threads, bool all, bool contended_too);

/* worker.c */
void *be_worker_main(void *argument);

/* places.c */
void be_pool_place(be_pool *pool, const be_topology *topology, be_pin pin);
/* Has the worker on this CPU, if there is one, change places with the caller. */
void be_pool_make_way(be_pool *pool, int cpu);
/* Moves threads away from CPUs that other programs are using. */
void be_pool_review(be_pool *pool, int64_t now_ns);
void be_pool_bind_caller(be_pool *pool);
void be_pool_unbind_caller(be_pool *pool);

#endif
