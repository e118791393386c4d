#include "grade/race.h"

#include "course/skeleton/pool.h"

#include <breakeven/between.h>
#include <breakeven/pool.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 8, STEPS_OF_THE_LAST = 256, CHUNKS_A_THREAD = 64 };

/* An alternative gets only its data, and has a process to itself. */
static struct {
    const char *paths[BE_RACE_WAYS];
    unsigned threads;
    bool uneven;
} race;

typedef struct job {
    size_t count;
    uint32_t items[];
} job;

static void *make_job(const uint64_t *size, uint64_t seed) {
    job *work = malloc(sizeof *work + *size * sizeof *work->items);
    if (!work)
        return NULL;
    work->count = *size;
    for (size_t i = 0; i < work->count; i++)
        work->items[i] = (uint32_t)(seed + i);
    return work;
}

/* Not inlined, so that every alternative runs the very same code. */
__attribute__((noinline)) static void scramble(void *context, size_t begin, size_t end) {
    job *work = context;
    const size_t heavy_from = race.uneven ? work->count - work->count / 8 : work->count;
    for (size_t i = begin; i < end; i++) {
        uint32_t x = work->items[i];
        for (int step = i < heavy_from ? STEPS : STEPS_OF_THE_LAST; step > 0; step--)
            x = (x ^ x >> 15) * 2654435761U;
        work->items[i] = x;
    }
}

static void on_one_thread(void *work) {
    scramble(work, 0, ((job *)work)->count);
}

static _Noreturn void give_up(const char *cause) {
    fprintf(stderr, "%s\n", cause);
    _Exit(1);
}

static void on_loaded_pool(int way, job *work) {
    static pool *pools[BE_RACE_WAYS];
    static __typeof__(pool_for) *calls[BE_RACE_WAYS];
    if (!pools[way]) {
        void *library = dlopen(race.paths[way], RTLD_NOW);
        __typeof__(pool_create) *create = NULL;
        if (!library || !(*(void **)&create = dlsym(library, "pool_create")) ||
            !(*(void **)&calls[way] = dlsym(library, "pool_for")))
            give_up(dlerror());
        if (!(pools[way] = create(race.threads)))
            give_up("pool_create returned NULL");
    }
    calls[way](pools[way], work->count, scramble, work);
}

static void on_yours(void *work) {
    on_loaded_pool(BE_RACE_YOURS, work);
}

static void on_openmp(void *work) {
    on_loaded_pool(BE_RACE_OPENMP, work);
}

static void scramble_range(void *work, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    scramble(work, begin, end);
}

static void on_ours(void *work) {
    static be_pool *ours;
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = race.threads;
    be_error error;
    if (!ours && be_pool_create(&options, &ours, &error) != BE_OK)
        give_up(error.message);
    const size_t count = ((job *)work)->count;
    be_pool_for(ours, 0, count, race.uneven ? 1 + count / race.threads / CHUNKS_A_THREAD : 0,
                scramble_range, work);
}

int be_serve_race(char *const *words) {
    static const be_alternative ways[BE_RACE_WAYS + 1] = {
        [BE_RACE_SERIAL] = {"one thread", on_one_thread},
        [BE_RACE_YOURS] = {"yours", on_yours},
        [BE_RACE_OPENMP] = {"OpenMP", on_openmp},
        [BE_RACE_REFERENCE] = {"breakeven's pool", on_ours}};
    race.paths[BE_RACE_YOURS] = words[0], race.paths[BE_RACE_OPENMP] = words[1];
    race.threads = (unsigned)strtoul(words[2], NULL, 10);
    race.uneven = strcmp(words[3], "uneven") == 0;
    be_between_options options = BE_BETWEEN_OPTIONS_INIT;
    options.setup = make_job, options.teardown = free;
    return be_between(ways, &options);
}
