/* The one pool that all the loops of a process share.
 *
 * A loop may be called wherever a plain one may: on a small stack, in a constructor, while another
 * thread forks or exits. So the caller only starts a thread, and goes on serially until the pool is
 * there. That thread reads files and starts the workers. It never enters the dynamic linker or
 * hwloc, so nothing that it holds can be missed by a forked child, and anyone may wait for it. */
#ifndef BE_RUNTIME_LOOP_TEAM_H
#define BE_RUNTIME_LOOP_TEAM_H

#include <breakeven/loop.h>

/* NULL until it has been made. */
be_pool *be_loop_pool(void);

/* Has the pool made, if nobody has yet. Returns whether it is still to come. */
bool be_loop_ask_for_pool(void);

#endif
