#include "runtime/executors/tbb_module.h"

#include <algorithm>
#include <new>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <tbb/version.h>

namespace {

using numbers = tbb::blocked_range<unsigned>;

/* oneTBB makes no more workers than there are CPUs, and prints a warning if it is asked to. */
void *open_arena(unsigned *threads) {
    *threads = std::min(*threads, unsigned(tbb::info::default_concurrency()));
    return new (std::nothrow) tbb::task_arena(int(*threads));
}

/* Isolated, or a range that itself waits on oneTBB could start another on the same worker. Its
 * context is too, or it would be cancelled together with whatever the caller is part of. */
bool loop(unsigned count, bool dynamic, be_pool_fn *fn, void *context) {
    const auto body = [=](const numbers &range) {
        tbb::this_task_arena::isolate([&] {
            fn(context, range.begin(), range.end(),
               unsigned(tbb::this_task_arena::current_thread_index()));
        });
    };
    tbb::task_group_context own(tbb::task_group_context::isolated);
    if (dynamic)
        tbb::parallel_for(numbers(0, count), body, tbb::simple_partitioner(), own);
    else
        tbb::parallel_for(numbers(0, count), body, tbb::static_partitioner(), own);
    return !own.is_group_execution_cancelled();
}

/* A program that uses every CPU makes no arena, and does not pay for entering one. */
bool run(void *own, unsigned count, bool dynamic, be_pool_fn *fn, void *context) {
    auto *arena = static_cast<tbb::task_arena *>(own);
    if (arena->max_concurrency() == tbb::this_task_arena::max_concurrency())
        return loop(count, dynamic, fn, context);
    return arena->execute([=] { return loop(count, dynamic, fn, context); });
}

void close_arena(void *arena) {
    delete static_cast<tbb::task_arena *>(arena);
}

} // namespace

extern "C" const be_tbb_module be_tbb_module_2 = {TBB_runtime_version, open_arena, run,
                                                  close_arena};
