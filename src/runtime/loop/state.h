/* BREAKEVEN_STATE: what a process has learnt, kept in a file for the next run. docs/formats.md
 * describes it. An entry only has the pool made at once and gives a first guess, so a wrong one
 * costs a trial at most. */
#ifndef BE_RUNTIME_LOOP_STATE_H
#define BE_RUNTIME_LOOP_STATE_H

#include "base/base.h"

#include <breakeven/pool.h>

/* A run is known by its first call. Never 0. */
uint64_t be_state_key(const char *name, be_pool_fn *fn, unsigned size_class);

/* Whether such a run has had work for threads before, and then the bands that it had reversed. */
bool be_state_find(uint64_t key, unsigned *reversed);

/* Writes the file, unless it says that already. */
void be_state_save(uint64_t key, bool has_work, unsigned reversed);

#endif
