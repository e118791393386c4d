/* Calls every function of the first release, and prints the layout and values that its headers
 * promise: program PROFILE */
#include <breakeven/profile.h>
#include <breakeven/workload.h>

#define SHOW(value) printf("%s = %lld\n", #value, (long long)(value))

static void add(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    for (uint64_t i = begin; i < end; i++)
        ((uint64_t *)context)[worker] += i;
}

static void show_layout(void) {
    SHOW(BE_WORKLOAD_VERSION), SHOW(BE_POOL_MAX_THREADS), SHOW(BE_PARTIAL_BYTES);
    SHOW(BE_WORKSPACE_BYTES), SHOW(BE_SLACK_BYTES), SHOW(BE_WRONG), SHOW(BE_PIN_NONE);
    SHOW(BE_DEVICE_SCRATCH), SHOW(BE_ISA_AVX512), SHOW(sizeof(be_error)), SHOW(sizeof(be_buffer));
    SHOW(sizeof(be_param)), SHOW(sizeof(be_span)), SHOW(offsetof(be_input, note));
    SHOW(offsetof(be_job, input)), SHOW(offsetof(be_range, workspace));
    SHOW(offsetof(be_workload, partial_is_word)), SHOW(offsetof(be_pool_options, spin_ns));
    SHOW(offsetof(be_choice, chunk));
}

int main(int argc, char **argv) {
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = 3, options.pin = BE_PIN_NONE, options.spin_ns = 0;
    be_pool *pool;
    be_profile *profile;
    be_error error;
    if (be_pool_create(&options, &pool, &error) || be_profile_load(argv[1], &profile, &error))
        return 1;
    uint64_t sums[3] = {0};
    be_pool_enter(pool);
    be_pool_for(pool, 0, 9, 0, add, sums);
    be_pool_leave(pool);
    SHOW(sums[0]), SHOW(sums[1]), SHOW(sums[2]);
    SHOW(be_pool_threads(pool)), SHOW(be_pool_pinned(pool));
    be_pool_destroy(pool);
    SHOW(be_profile_find(profile, "absent") == NULL);
    for (uint64_t size = 1; size <= 1000000000; size *= 10) {
        const be_choice *pick = be_pick(be_profile_find(profile, "canny"), size);
        printf("%s %s %u %u %d %llu\n", pick->executor, pick->memory, pick->threads, pick->streams,
               (int)pick->pin, (unsigned long long)pick->chunk);
    }
    be_profile_free(profile);
    show_layout();
    return 0;
}
