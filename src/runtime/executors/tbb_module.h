/* oneTBB is C++ templates, so it is reached through a shared object of its own, which is built only
 * where oneTBB is. */
#ifndef BE_RUNTIME_EXECUTORS_TBB_MODULE_H
#define BE_RUNTIME_EXECUTORS_TBB_MODULE_H

#include <breakeven/pool.h>

#define BE_TBB_MODULE "libbreakeven-tbb.so"
#define BE_TBB_SYMBOL "be_tbb_module_2"

typedef struct be_tbb_module {
    const char *(*version)(void);
    void *(*open)(unsigned *threads); /* it may lower them. NULL for lack of memory */
    /* With `dynamic` each number is a task of its own. False if it was cancelled from within. */
    bool (*run)(void *arena, unsigned count, bool dynamic, be_pool_fn *fn, void *context);
    void (*close)(void *arena);
} be_tbb_module;

#endif
