#include "cli/measurer.h"

#include "cli/session.h"
#include "runtime/profile/build.h"
#include "subjects/workload/plugin.h"

#include <stdlib.h>
#include <unistd.h>

bool cli_is_measurer(void) {
    return getenv(BE_ORDER_VARIABLE) != NULL;
}

static void report_activity(void *context, const char *activity) {
    cli_order *order = context;
    order->harness.activity = be_textf("%s", activity);
    order->progress.study = order->name.text;
    cli_progress_show(&order->progress, activity);
}

static void report_overrun(void *context, double needed_ns) {
    cli_progress_foresee(&((cli_order *)context)->progress, needed_ns);
}

typedef struct invocation {
    const cli_command *command;
    const cli_options *options;
} invocation;

static be_status measure(void *context, be_bench *bench, be_error *error) {
    const invocation *call = context;
    const cli_order *order = call->options->order;
    if (be_is_plugin(order->subject.text) &&
        strcmp(be_build_of(order->subject.text).text, order->build.text) != 0)
        return BE_FAIL(error, BE_FAILED, "%s has changed since the run began", order->subject.text);
    return call->command->measure(call->options, bench, error);
}

be_status cli_measure(const cli_command *command, cli_options *options, be_error *error) {
    be_order *received;
    BE_TRY(be_order_receive(command->measure ? sizeof(cli_order) : 0, &received, error));
    cli_order *order = (cli_order *)received;
    if (be_is_plugin(order->subject.text))
        be_watch_start(&received->watch, true);
    options->order = order;
    options->seed = order->seed;
    options->pattern.callers = options->selection.callers = order->callers;
    be_rig rig;
    received->status = cli_rig_load(&rig, options, false, &received->error);
    if (received->status == BE_OK) {
        be_bench bench = cli_bench_of(options, &rig, NULL);
        bench.progress = report_activity;
        bench.overrun = report_overrun;
        bench.progress_context = order;
        be_order_carry_out(received, &bench, measure, &(invocation){command, options});
    }
    received->returned = true;
    /* A plug-in's destructors have no part in the measurement. */
    fflush(NULL);
    _exit(0);
}
