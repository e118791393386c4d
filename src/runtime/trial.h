/* Finding the fastest of a few options while the program runs. The GPU's shortcuts, `hybrid` and
 * the loop all choose by this rule:
 *
 * The options take turns. A turn's first time does not count, since it pays for the change. An
 * option that takes twice as long as another drops out. The trial ends when one is clearly the
 * fastest, or when its rounds or its time are used up.
 *
 * No call is made just to try an option, since it would update the caller's data twice. */
#ifndef BE_RUNTIME_TRIAL_H
#define BE_RUNTIME_TRIAL_H
#include "base/base.h"

enum { BE_MOST_METHODS = 5, BE_MOST_TRIALS = 9 };

/* It starts as zeros, but for count and warm_up_ns. */
typedef struct be_trial {
    unsigned count, current;
    bool out[BE_MOST_METHODS];          /* they get no further turn; never all of them */
    double warm_up_ns[BE_MOST_METHODS]; /* a turn's times count only after so long */
    bool warm;                          /* the current one's next time counts */
    bool clear;                         /* at the end: the winner's lead is more than noise */
    double warming_ns;
    unsigned rounds;
    double spent_ns;
    double times_ns[BE_MOST_METHODS][BE_MOST_TRIALS]; /* sorted after each round */
} be_trial;

/* Takes a time of the current option, and moves on. Returns true once current is the winner. */
bool be_trial_note(be_trial *trial, double elapsed_ns);

#endif
