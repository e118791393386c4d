#include "subjects/workload/dataset.h"

#include "base/clock.h"
#include "harness/process/watch.h"
#include "harness/timing/threads.h"
#include "runtime/gpu/shortcut.h"
#include "subjects/workload/digest.h"
#include "subjects/workload/guard_bytes.h"
#include "subjects/workload/plugin.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static be_status lay_out(be_storage *storage, be_rig *rig, const be_problem *problem, uint64_t size,
                         be_error *error) {
    be_watch_enter(BE_IN_PLAN, size);
    BE_TRY(be_watch_leave(be_storage_lay_out(storage, rig, problem, size, error)));
    if (size && !storage->job.units)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "its plan makes no units of %s %s, so there is nothing to run; let it round "
                       "the size up",
                       be_format_count((double)size).text, problem->workload.items);
    return BE_OK;
}

be_status be_round_size(const be_problem *problem, uint64_t *size, be_error *error) {
    be_storage storage;
    BE_TRY(lay_out(&storage, NULL, problem, *size, error));
    *size = storage.job.size;
    return BE_OK;
}

be_status be_dataset_lay_out(be_dataset *data, be_rig *rig, const be_problem *problem,
                             uint64_t size, unsigned workers, be_error *error) {
    *data = (be_dataset){.problem = *problem};
    data->problem.workers = workers;
    return lay_out(&data->storage, rig, &data->problem, size, error);
}

static uint64_t in_place_bytes(const be_storage *storage) {
    uint64_t bytes = 0;
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        bytes += storage->job.layout[i].role == BE_INOUT ? storage->bytes[i] : 0;
    return bytes;
}

static be_status check_room(const be_storage *storage, be_error *error) {
    const double needed = (double)(storage->host_bytes + in_place_bytes(storage)),
                 size = (double)storage->job.size;
    be_limits limits = storage->rig->machine.limits;
    if (16 * needed > (double)limits.memory_bytes)
        be_limits_read(&limits, "");
    /* The rest is for page tables, thread stacks and CUDA. */
    const double room = 0.9 * (double)limits.memory_bytes;
    if (needed <= room)
        return BE_OK;
    const double fits = BE_MAX(1, size * room / needed), step = pow(10, floor(log10(fits)));
    return BE_FAIL(error, BE_UNAVAILABLE,
                   "%s at %s %s needs %s; %s is available (%s). Try --size %s.",
                   storage->workload->name, be_format_count(size).text, storage->workload->items,
                   be_format_bytes(needed).text, be_format_bytes(room).text,
                   limits.memory_limited_by, be_format_count(floor(fits / step) * step).text);
}

static be_status allocate(be_dataset *data, be_error *error) {
    be_storage *storage = &data->storage;
    BE_TRY(be_pages_allocate(storage->copied_bytes, &data->memory, error));
    if (in_place_bytes(storage))
        BE_TRY(be_pages_allocate(storage->copied_bytes, &data->originals, error));
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        if (storage->given >> i & 1)
            storage->job.buffers[i] = data->memory + storage->offsets[i];
    BE_TRY(be_storage_open(storage, error));
    const be_config serial = BE_CONFIG(&be_executor_serial, 0);
    BE_TRY(be_plan_open(&data->serial, storage, &serial, error));
    storage->job.result = aligned_alloc(BE_LINE_BYTES, data->serial.partial_stride);
    return storage->job.result ? BE_OK : BE_NO_MEMORY(error);
}

/* The bytes of a buffer that go with the units up to this one, if all were alike. */
static uint64_t bytes_before(const be_storage *storage, unsigned buffer, uint64_t unit) {
    return (uint64_t)((unsigned __int128)storage->bytes[buffer] * unit / storage->job.units);
}

static void touch(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const be_storage *storage = context;
    const uint64_t step = (uint64_t)getpagesize();
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        char *buffer = storage->job.buffers[i];
        const uint64_t last = bytes_before(storage, i, end);
        for (uint64_t at = be_round_up(bytes_before(storage, i, begin), step); buffer && at < last;
             at += step)
            buffer[at] = 0;
    }
}

static void generate(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    const be_storage *storage = context;
    storage->workload->generate(&(be_range){.job = &storage->job,
                                            .buffers = storage->job.buffers,
                                            .begin = begin,
                                            .end = end,
                                            .worker = worker});
}

static be_status fill(be_dataset *data, be_error *error) {
    be_storage *storage = &data->storage;
    be_guard_bytes_mark(storage);
    *error = (be_error){"its setup failed"};
    be_watch_enter(BE_IN_SETUP, storage->job.size);
    BE_TRY(be_watch_leave(storage->workload->setup ? storage->workload->setup(&storage->job, error)
                                                   : BE_OK));
    data->set_up = true;
    be_watch_enter(BE_IN_GENERATE, storage->job.size);
    if (storage->workload->generate)
        be_dataset_help(data, storage->job.units, generate, storage);
    if (be_watch_leave(be_guard_bytes_check(storage, error)) == BE_OK)
        return BE_OK;
    be_error_prefix(error, "in setup or generate");
    return BE_WRONG;
}

void be_dataset_call(be_dataset *data) {
    const be_job *job = &data->storage.job;
    be_watch_enter(BE_IN_RANGE, job->size);
    be_watch_leave(be_plan_run(&data->serial, job->buffers, job->result, NULL));
}

/* Threads that a range starts inherit the caller's mask, and would all share its one CPU. Those
 * that it only wakes show as CPU time that is not the caller's. So can an interrupt, but not three
 * times running, and a driver's thread, but not for a twentieth of the call. */
static bool uses_threads(be_dataset *data) {
    for (int trial = 0; trial < 3; trial++) {
        be_census census;
        be_await_quiet();
        be_census_take(&census);
        const int64_t before_ns = be_others_cpu_ns(), start_ns = be_now_ns();
        be_dataset_call(data);
        const double call_ns = be_since_ns(start_ns);
        const bool started = be_census_grew(&census);
        be_dataset_rest(data);
        be_await_quiet();
        be_dataset_restore(&data->serial);
        if (started)
            return true;
        if ((double)(be_others_cpu_ns() - before_ns) <= 5e3 + fmin(call_ns / 20, 1e6))
            return false;
    }
    return true;
}

void be_dataset_rest(const be_dataset *data) {
    enum { OMP_PAUSE_SOFT = 1 };
    if (data->pause_openmp)
        data->pause_openmp(OMP_PAUSE_SOFT);
}

uint64_t be_dataset_digest_input(const be_dataset *data, unsigned buffer) {
    const be_storage *storage = &data->storage;
    return data->foreign && storage->job.layout[buffer].role == BE_INPUT
               ? be_digest_bytes(data->helpers, storage->job.buffers[buffer],
                                 storage->bytes[buffer])
               : 0;
}

be_status be_dataset_open(be_dataset *data, unsigned threads, be_pin pin, be_error *error) {
    be_storage *storage = &data->storage;
    const be_machine *machine = &storage->rig->machine;
    BE_TRY(check_room(storage, error));
    BE_TRY(allocate(data, error));
    *(void **)&data->pause_openmp = be_plugin_symbol(storage->workload, "omp_pause_resource_all");
    const be_pool_options options = {
        .threads = BE_MIN(threads, machine->usable_cpus), .pin = pin, .spin_ns = 0};
    /* A small dataset fits in the caches, and helpers would cost more than they save. */
    if (storage->host_bytes >= 256 << 10)
        BE_TRY(be_pool_create_on(machine, &options, &data->helpers, error));
    be_dataset_help(data, storage->job.units, touch, storage);
    BE_TRY(fill(data, error));
    for (unsigned i = 0; data->originals && i < BE_MAX_BUFFERS; i++)
        if (storage->job.layout[i].role == BE_INOUT)
            memcpy(data->originals + storage->offsets[i], storage->job.buffers[i],
                   storage->bytes[i]);
    be_dataset_rest(data);
    data->foreign = be_plugin_symbol(storage->workload, "be_plugin") != NULL;
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        data->input_digests[i] = be_dataset_digest_input(data, i);
    data->threaded = data->foreign && uses_threads(data);
    return BE_OK;
}

void be_dataset_close(be_dataset *data) {
    be_storage *storage = &data->storage;
    if (data->locked)
        storage->rig->gpu.api->unlock(data->memory);
    be_watch_enter(BE_IN_TEARDOWN, storage->job.size);
    if (data->set_up && storage->workload->teardown)
        storage->workload->teardown(&storage->job);
    be_watch_leave(BE_OK);
    be_pool_destroy(data->helpers);
    be_plan_close(&data->serial);
    be_pages_free(data->memory, storage->copied_bytes);
    be_pages_free(data->originals, storage->copied_bytes);
    free(storage->job.result);
    free(data->line_starts);
    be_storage_close(storage);
}

void be_dataset_help(const be_dataset *data, uint64_t count, be_pool_fn *fn, void *context) {
    if (count == 0)
        return;
    if (!data->helpers) {
        fn(context, 0, count, 0);
        return;
    }
    be_pool_enter(data->helpers);
    be_pool_for(data->helpers, 0, count, 0, fn, context);
    be_pool_leave(data->helpers);
}

static void restore_parts(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const be_plan *plan = context;
    const be_storage *storage = plan->storage;
    for (unsigned i = 0; begin < plan->split.parts && i < BE_MAX_BUFFERS; i++) {
        if (storage->job.layout[i].role != BE_INOUT)
            continue;
        const uint64_t from = bytes_before(storage, i, plan->split.bounds[begin]),
                       to = bytes_before(storage, i,
                                         plan->split.bounds[BE_MIN(end, plan->split.parts)]);
        memcpy((char *)storage->job.buffers[i] + from,
               be_dataset_of(plan)->originals + storage->offsets[i] + from, to - from);
    }
}

void be_dataset_restore(const be_plan *plan) {
    const be_storage *storage = plan->storage;
    if (!be_dataset_of(plan)->originals)
        return;
    if (plan->executor->fork_join) {
        plan->executor->fork_join(plan, storage->workload->passes, restore_parts, (void *)plan);
        return;
    }
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        if (storage->job.layout[i].role == BE_INOUT)
            memcpy(storage->job.buffers[i], be_dataset_of(plan)->originals + storage->offsets[i],
                   storage->bytes[i]);
}

be_status be_dataset_lock(be_dataset *data, bool locked, be_error *error) {
    const be_gpu *gpu = &data->storage.rig->gpu;
    if (data->locked == locked || data->storage.copied_bytes == 0)
        return BE_OK;
    if (!locked)
        be_shortcuts_drop_graphs(&data->storage);
    const int64_t start_ns = be_now_ns();
    BE_TRY(locked ? BE_GPU(gpu, error, lock, data->memory, data->storage.copied_bytes)
                  : BE_GPU(gpu, error, unlock, data->memory));
    if (locked && data->lock_ns == 0)
        data->lock_ns = be_since_ns(start_ns);
    data->locked = locked;
    return BE_OK;
}
