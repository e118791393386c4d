/* Which of a plug-in's callbacks is running, for the parent process to see. A callback that never
 * returns can then be stopped and named. What it prints goes to stderr. */
#ifndef BE_HARNESS_PROCESS_WATCH_H
#define BE_HARNESS_PROCESS_WATCH_H
#include "base/text.h"

#include <stdatomic.h>

#define BE_CALLBACK_TIMEOUT_NS 60e9

typedef enum be_callback {
    BE_IN_NONE,
    BE_IN_CONSTRUCTOR,
    BE_IN_PLAN,
    BE_IN_SETUP,
    BE_IN_GENERATE,
    BE_IN_RANGE,
    BE_IN_ENQUEUE,
    BE_IN_CHECK,
    BE_IN_TEARDOWN,
    BE_IN_LOAD,
    BE_IN_SAVE,
    BE_CALLBACKS
} be_callback;

/* In memory that the parent shares. It starts as zeros. */
typedef struct be_watch {
    atomic_uint beats; /* it moves on whenever a callback begins or ends */
    atomic_uint callback;
    uint64_t size; /* 0: the callback has none */
} be_watch;

/* From now on this process reports there. With `always`, all that goes to stdout goes to stderr. */
void be_watch_start(be_watch *watch, bool always);

/* Before a callback, or a batch of short ones. It does nothing unless the watch was started. */
void be_watch_enter(be_callback callback, uint64_t size);

/* After it. Returns the status, so that it can enclose the call. */
be_status be_watch_leave(be_status status);

/* While this is on, the callback that was last entered stays, and any thread may call the two
 * above. */
void be_watch_hold(bool on);

/* While this is on, /dev/stdout means the user's again. */
void be_watch_lend_stdout(bool on);

/* "its setup at a size of 100"; empty between callbacks. */
be_text be_watch_text(const be_watch *watch);

#endif
