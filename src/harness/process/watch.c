#include "harness/process/watch.h"

#include <fcntl.h>
#include <unistd.h>

/* The callbacks are reached from all over the harness, through code that users' programs share. */
static struct {
    be_watch *watch;
    bool always, held;
    int own_stdout;
} process;

static void point_stdout(int file) {
    fflush(stdout);
    dup2(file, STDOUT_FILENO);
}

void be_watch_start(be_watch *watch, bool always) {
    process.watch = watch, process.always = always;
    process.own_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (always) {
        point_stdout(STDERR_FILENO);
        setlinebuf(stdout); /* its last words before a crash are the ones that matter */
    }
}

/* Relaxed: the parent only looks for change, and reads the size once this process is dead. */
void be_watch_enter(be_callback callback, uint64_t size) {
    be_watch *watch = process.watch;
    if (!watch || process.held)
        return;
    watch->size = size;
    atomic_store_explicit(&watch->beats,
                          atomic_load_explicit(&watch->beats, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    atomic_store_explicit(&watch->callback, callback, memory_order_relaxed);
    if (!process.always)
        point_stdout(callback == BE_IN_NONE ? process.own_stdout : STDERR_FILENO);
}

be_status be_watch_leave(be_status status) {
    be_watch_enter(BE_IN_NONE, 0);
    return status;
}

void be_watch_hold(bool on) {
    process.held = on;
}

void be_watch_lend_stdout(bool on) {
    if (process.always)
        point_stdout(on ? process.own_stdout : STDERR_FILENO);
}

be_text be_watch_text(const be_watch *watch) {
    static const char *const names[BE_CALLBACKS] = {[BE_IN_CONSTRUCTOR] = "constructor",
                                                    [BE_IN_PLAN] = "plan",
                                                    [BE_IN_SETUP] = "setup",
                                                    [BE_IN_GENERATE] = "generate",
                                                    [BE_IN_RANGE] = "range",
                                                    [BE_IN_ENQUEUE] = "enqueue or kernel",
                                                    [BE_IN_CHECK] = "check",
                                                    [BE_IN_TEARDOWN] = "teardown",
                                                    [BE_IN_LOAD] = "load",
                                                    [BE_IN_SAVE] = "save"};
    const unsigned callback = watch->callback;
    if (callback == BE_IN_NONE || callback >= BE_CALLBACKS)
        return (be_text){""};
    return be_textf(
        "its %s%s", names[callback],
        watch->size ? be_textf(" at a size of %s", be_format_count((double)watch->size).text).text
                    : "");
}
