#include "subjects/command/empty_region.h"

#include "base/clock.h"
#include "harness/process/child.h"
#include "subjects/command/variables.h"

#include <dlfcn.h>

enum { KEPT = 2000 };

typedef struct trial {
    const char *runtime;
    const be_setting *setting;
    unsigned before, threads;
} trial;

static void do_nothing(void *data) {
    (void)data;
}

/* LLVM's runtime has GNU's entry too. */
static be_status time_regions(void *context, void *reply, be_error *error) {
    const trial *t = context;
    BE_TRY(be_set_variables(t->setting, error));
    void *library = dlopen(t->runtime, RTLD_NOW);
    void (*parallel)(void (*)(void *), void *, unsigned, unsigned) = NULL;
    *(void **)&parallel = library ? dlsym(library, "GOMP_parallel") : NULL;
    double times_ns[KEPT];
    size_t count = 0;
    for (const int64_t start_ns = be_now_ns(); parallel && be_since_ns(start_ns) < 30e6; count++) {
        const int64_t call_ns = be_now_ns();
        if (t->before)
            parallel(do_nothing, NULL, t->before, 0);
        parallel(do_nothing, NULL, t->threads, 0);
        times_ns[count % KEPT] = be_since_ns(call_ns);
    }
    *(double *)reply = count ? be_middle(times_ns, BE_MIN(count, KEPT)) : 0;
    return BE_OK;
}

double be_empty_region_ns(const char *runtime, const be_setting *setting, unsigned before,
                          unsigned threads) {
    double ns = 0;
    be_child_run(&(be_child){.body = time_regions,
                             .context = &(trial){runtime, setting, before, threads},
                             .reply = &ns,
                             .reply_bytes = sizeof ns,
                             .timeout_ns = 10e9},
                 &(be_error){""});
    return ns;
}
