/* The state of a race between alternatives, which the other files here share. */
#ifndef BE_SUBJECTS_ALTERNATIVES_RACE_H
#define BE_SUBJECTS_ALTERNATIVES_RACE_H

#include "base/clock.h"
#include "records/between.h"
#include "subjects/alternatives/client.h"
#include "subjects/command/runner.h"

/* What the user has asked for. */
typedef struct be_alternatives {
    /* With `lines` they are commands, and otherwise its words start a client. The first knob of its
     * space is the alternative. */
    be_program program;
    const char *size_names[2]; /* the second is NULL if there is one size */
    be_list sizes[2];
    json_t *expect;   /* the fact of that name, or NULL */
    bool same_input;  /* for all the calls of a sample */
    bool checks;      /* their answers are compared */
    double tolerance; /* negative: by the answer's type */
    bool own_timeout; /* none was asked for, so a call that takes far too long is stopped sooner */
} be_alternatives;

/* One alternative's client. */
typedef struct be_seat {
    be_client client;
    be_list warmed; /* a digest of each pair of sizes that this process has been called with */
} be_seat;

typedef struct be_alternative_race {
    be_runner runner; /* first, so that the search's subject is both */
    const be_alternatives *asked;
    be_program program; /* for the slice at hand: the fixed size is one more knob */
    be_slice slice;
    double budget_ns;
    uint64_t limits[BE_MOST_ALTERNATIVES];   /* along the slice, the least size that is not run */
    double longest_ns[BE_MOST_ALTERNATIVES]; /* of each one's visits so far */

    be_seat seats[BE_MOST_ALTERNATIVES];
    int64_t seated_ns;  /* when the clients were last ended, to be started anew */
    double starting_ns; /* that ending and starting them has taken since */
    be_client checker;
    bool unchecked; /* no more answers can be compared */
} be_alternative_race;

/* The one in the client's list. */
static inline size_t be_client_index(const be_alternative_race *race, int number) {
    return be_knob_index(race->program.space, (size_t)number, 0);
}

/* As a request ends. */
static inline be_text be_request_sizes(be_size_pair sizes) {
    return be_textf(sizes.at[1] ? "%llu %llu" : "%llu", (unsigned long long)sizes.at[0],
                    (unsigned long long)sizes.at[1]);
}

/* Importing PyTorch takes half of the usual budget. So unless the user has set one, a start counts
 * for at most a second. */
static inline void be_allow_for_start(be_alternative_race *race, int64_t start_ns) {
    const int64_t excess_ns = race->program.every_size ? be_now_ns() - start_ns - 1000000000 : 0;
    race->runner.unbudgeted_ns += BE_MAX(0, excess_ns);
    race->runner.bench->deadline_ns += BE_MAX(0, excess_ns);
}

/* Without a --timeout, an alternative that has been quick so far need not be waited for long. */
static inline double be_patience_ns(const be_alternative_race *race, int number) {
    return race->asked->own_timeout && race->longest_ns[number] > 0
               ? fmin(race->program.timeout_ns, fmax(10e9, 100 * race->longest_ns[number]))
               : race->program.timeout_ns;
}

#endif
