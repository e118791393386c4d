/* BREAKEVEN_STATE: what each class has settled on, from one run to the next. A lesson is only ever
 * a first guess, so a wrong one costs a little time and nothing else. */
#ifndef BE_RUNTIME_LOOP_STATE_H
#define BE_RUNTIME_LOOP_STATE_H

#include "runtime/loop/learner.h"

/* The same in every run of one build. */
uint64_t be_state_key(const char *name, be_pool_fn *fn, unsigned size_class);

be_lesson be_state_find(uint64_t key);

/* The lists' lock is held for these two. */
void be_state_keep(uint64_t key, be_lesson lesson);
void be_state_save(void);

#endif
