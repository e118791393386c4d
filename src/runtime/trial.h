/* Finding the fastest of a few methods by letting a plan's first calls take turns at them. No call
 * is made just to try one, since it would update the caller's data twice. */
#ifndef BE_RUNTIME_TRIAL_H
#define BE_RUNTIME_TRIAL_H
#include "base/base.h"

enum { BE_MOST_METHODS = 5, BE_MOST_TRIALS = 9 };

/* It starts as zeros, but for count and warm_up_ns. */
typedef struct be_trial {
    unsigned count, current;
    bool out[BE_MOST_METHODS];          /* they get no further turn; never all of them */
    double warm_up_ns[BE_MOST_METHODS]; /* a turn's calls count only after so long, and never its
                                           first */
    bool warm;                          /* the current one's next call counts */
    double warming_ns;
    unsigned rounds;
    double spent_ns, times_ns[BE_MOST_METHODS][BE_MOST_TRIALS];
} be_trial;

/* Takes the time of a call by the current method, and moves on. Returns true once current is the
 * winner. */
bool be_trial_note(be_trial *trial, double elapsed_ns);

#endif
