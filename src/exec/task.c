#include "exec/task.h"

#include "exec/mirror.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const uint64_t huge_page_bytes = 2 << 20;

static uint64_t page_bytes(void) {
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

static uint64_t lay_out_role(be_task *task, be_role role, uint64_t offset) {
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        const be_buffer *buffer = &task->job.layout[i];
        if (buffer->role != role)
            continue;
        task->offsets[i] = offset;
        task->bytes[i] = task->job.units * buffer->unit_bytes + buffer->extra_bytes;
        task->input_bytes += role == BE_INPUT ? task->bytes[i] : 0;
        task->output_bytes += role == BE_OUTPUT ? task->bytes[i] : 0;
        offset += be_round_up(task->bytes[i] + BE_SLACK_BYTES, page_bytes());
    }
    return offset;
}

be_status be_task_plan(be_task *task, be_rig *rig, const be_problem *problem, uint64_t size,
                       be_error *error) {
    *task = (be_task){.workload = &problem->workload,
                      .tuning = problem->tuning,
                      .rig = rig,
                      .job = {.size = size,
                              .units = size,
                              .seed = problem->seed,
                              .isa = problem->isa,
                              .input = problem->input}};
    be_job *job = &task->job;
    job->result = task->result.bytes;
    memcpy(job->params, problem->params, sizeof job->params);
    memcpy(job->layout, problem->workload.buffers, sizeof job->layout);
    *error = (be_error){"its plan failed"};
    if (problem->workload.plan)
        BE_TRY(problem->workload.plan(job, error));
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        const be_buffer *buffer = &job->layout[i];
        if ((double)job->units * (double)buffer->unit_bytes + (double)buffer->extra_bytes > 0x1p60)
            return BE_FAIL(error, BE_UNAVAILABLE, "%s at %s %s needs more than 1 EiB",
                           task->workload->name, be_format_count((double)size).text,
                           task->workload->items);
    }
    task->copied_bytes = lay_out_role(task, BE_OUTPUT, lay_out_role(task, BE_INPUT, 0));
    task->host_bytes = lay_out_role(task, BE_SCRATCH, task->copied_bytes);
    task->device_bytes = lay_out_role(task, BE_DEVICE_SCRATCH, task->host_bytes);
    return BE_OK;
}

static be_status check_room(const be_task *task, be_error *error) {
    be_limits limits = task->rig->machine.limits;
    if (task->host_bytes > limits.memory_bytes / 16)
        be_limits_read(&limits, "");
    /* The rest is for page tables, thread stacks and CUDA. */
    const double room = 0.9 * (double)limits.memory_bytes;
    if ((double)task->host_bytes <= room)
        return BE_OK;
    const double fits = BE_MAX(1, (double)task->job.size * room / (double)task->host_bytes);
    const double step = pow(10, floor(log10(fits)));
    return BE_FAIL(
        error, BE_UNAVAILABLE, "%s at %s %s needs %s; %s is available (%s). Try --size %s.",
        task->workload->name, be_format_count((double)task->job.size).text, task->workload->items,
        be_format_bytes((double)task->host_bytes).text, be_format_bytes(room).text,
        limits.memory_limited_by, be_format_count(floor(fits / step) * step).text);
}

static uint64_t mapped_bytes(const be_task *task) {
    return task->host_bytes < huge_page_bytes ? task->host_bytes + page_bytes()
                                              : be_round_up(task->host_bytes, huge_page_bytes);
}

/* A mapping of its own, since malloc may hand back pages that another thread touched first. */
static be_status allocate(be_task *task, be_error *error) {
    task->partials = aligned_alloc(BE_LINE_BYTES, BE_MAX_PARTS * sizeof(be_partial));
    void *memory =
        mmap(NULL, mapped_bytes(task), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return BE_FAIL(error, BE_UNAVAILABLE, "cannot allocate %s: %s",
                       be_format_bytes((double)task->host_bytes).text, strerror(errno));
    task->memory = memory;
    /* Otherwise the results would depend on the distribution's default for huge pages. */
    madvise(memory, mapped_bytes(task), MADV_HUGEPAGE);
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        if (task->job.layout[i].role != BE_UNUSED && task->job.layout[i].role != BE_DEVICE_SCRATCH)
            task->job.buffers[i] = task->memory + task->offsets[i];
    return task->partials ? BE_OK : BE_NO_MEMORY(error);
}

static void touch(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const be_task *task = context;
    const uint64_t step = page_bytes();
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        char *buffer = task->job.buffers[i];
        const double unit_bytes = (double)task->bytes[i] / (double)task->job.units;
        const uint64_t first = be_round_up((uint64_t)(unit_bytes * (double)begin), step);
        const uint64_t last = BE_MIN(task->bytes[i], (uint64_t)(unit_bytes * (double)end));
        for (uint64_t at = first; buffer && at < last; at += step)
            buffer[at] = 0;
    }
}

static void generate(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const be_task *task = context;
    task->workload->generate(
        &(be_range){.job = &task->job, .buffers = task->job.buffers, .begin = begin, .end = end});
}

be_status be_task_open(be_task *task, unsigned threads, be_pin pin, be_error *error) {
    BE_TRY(check_room(task, error));
    BE_TRY(allocate(task, error));
    const be_pool_options options = {
        .threads = BE_MIN(threads, task->rig->machine.usable_cpus), .pin = pin, .spin_ns = 0};
    BE_TRY(be_pool_create_on(&task->rig->machine, &options, &task->helpers, error));
    be_task_help(task, task->job.units, touch, task);
    *error = (be_error){"its setup failed"};
    if (task->workload->setup)
        BE_TRY(task->workload->setup(&task->job, error));
    task->set_up = true;
    if (task->workload->generate)
        be_task_help(task, task->job.units, generate, task);
    return BE_OK;
}

void be_task_close(be_task *task) {
    be_mirror_close(task);
    if (task->set_up && task->workload->teardown)
        task->workload->teardown(&task->job);
    be_pool_destroy(task->helpers);
    if (task->memory)
        munmap(task->memory, mapped_bytes(task));
    free(task->partials);
}

void be_task_help(const be_task *task, uint64_t count, be_pool_fn *fn, void *context) {
    if (count == 0)
        return;
    /* A small task fits in the caches, and waking the helpers would cost more than it saves. */
    if (!task->helpers || task->host_bytes < 256 << 10) {
        fn(context, 0, count, 0);
        return;
    }
    be_pool_enter(task->helpers);
    be_pool_for(task->helpers, 0, count, 0, fn, context);
    be_pool_leave(task->helpers);
}

be_span be_task_span(const be_task *task, unsigned buffer, uint64_t begin, uint64_t end) {
    if (task->workload->span)
        return task->workload->span(&task->job, buffer, begin, end);
    const be_buffer *layout = &task->job.layout[buffer];
    const bool with_extra = layout->role == BE_INPUT || end == task->job.units;
    return (be_span){.begin = begin * layout->unit_bytes,
                     .end = end * layout->unit_bytes + (with_extra ? layout->extra_bytes : 0)};
}
