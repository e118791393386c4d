/* Choosing which calls get threads, for the whole process. It reads no clock, and learns only from
 * the calls that it is shown.
 *
 * Calls fall into bands by their work, whatever their site. As a rule those of 3.2 µs or more get
 * every thread, so that neighbouring loops keep their data in the same caches. But moving data can
 * cost the code between the calls more than threads gain. So now and then a trial reverses the rule
 * for one band, or for all, and the program's own pace decides. */
#ifndef BE_RUNTIME_LOOP_LEARNER_H
#define BE_RUNTIME_LOOP_LEARNER_H

#include "runtime/loop/laps.h"
#include "runtime/trial.h"

/* A call's level counts the doublings of its work from 200 ns, and a band has two levels. Band 0 is
 * under 0.8 µs, and is always serial. Band 1 is under 3.2 µs. The last is from 13 ms, and always
 * has threads. Sets of bands are bit masks. */
enum {
    BE_LEAST_LEVEL = 1,
    BE_BANDS = 9,
    BE_USUAL_BANDS = (1 << BE_BANDS) - 4,
    BE_TRIED_BANDS = (1 << (BE_BANDS - 1)) - 2
};

unsigned be_level_of(double work_ns);

static inline unsigned be_band_of(unsigned level) {
    return BE_MIN(level / 2, BE_BANDS - 1);
}

/* `reversed` has the bands that go against the rule. No thread gets less than 200 ns of work. */
static inline unsigned be_threads_at(unsigned level, unsigned reversed, unsigned most) {
    return (BE_USUAL_BANDS ^ reversed) >> be_band_of(level) & 1 ? BE_MIN(1U << level, most) : 1;
}

typedef enum be_learning { BE_RESTING, BE_SURVEYING, BE_TRYING } be_learning;

/* It starts as zeros, but for the bands that an earlier run has reversed. */
typedef struct be_learner {
    unsigned reversed;
    be_learning phase; /* unless it rests, it has to see every call above band 0 */
    int64_t
        began_ns; /* in: when the first call ended. The time before the pool also pays for trials */
    int64_t resting_until_ns;
    be_laps laps;
    double work_ns[BE_BANDS]; /* so far in this lap */

    unsigned surveyed;          /* laps */
    double lap_ns, lap_work_ns; /* of a lap in the last survey */
    struct be_last_trial {
        int64_t ended_ns; /* 0: never */
        double loss;      /* in multiples of the work that its bands have in a lap */
    } tried[BE_BANDS];    /* each band's last trial. The first stands for all bands together */
    unsigned choice;      /* among those, that is on trial */
    unsigned options[2];  /* `reversed` without the bands on trial, and with them */
    double tried_work_ns; /* of a lap, in the bands on trial */
    bool confirming;      /* the trial repeats one that the rule has just lost */
    be_trial trial;
} be_learner;

/* `mark` belongs to the call's class; see laps.h. */
void be_learner_see(be_learner *learner, uint64_t *mark, unsigned level, double work_ns,
                    int64_t end_ns);

/* For the next call. */
static inline unsigned be_learner_reversed(const be_learner *learner) {
    return learner->phase == BE_TRYING ? learner->options[learner->trial.current]
                                       : learner->reversed;
}

#endif
