#include "base/clock.h"
#include "exec/runner.h"

static be_status serial_run(be_runner *runner, be_error *error) {
    (void)error;
    be_run_whole(runner->task);
    return BE_OK;
}

static be_status serial_profile(be_runner *runner, be_phases *phases, be_error *error) {
    const int64_t start_ns = be_now_ns();
    BE_TRY(serial_run(runner, error));
    phases->ns[BE_PHASE_COMPUTE] += be_since_ns(start_ns);
    return BE_OK;
}

const be_executor be_executor_serial = {
    .name = "serial",
    .summary = "the calling thread, on the same vectorised code that the threads run",
    .phrase = "serial",
    .colour = "#000000",
    .pins = true,
    .open = be_runner_add_pool, /* of one thread: it only pins the caller, as the others do */
    .run = serial_run,
    .profile = serial_profile,
};
