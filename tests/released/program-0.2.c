/* Calls every function that release 0.2 added, and prints the layout and values that its headers
 * promise: program PROFILE */
#include <breakeven/loop.h>
#include <breakeven/plan.h>

#define SHOW(value) printf("%s = %lld\n", #value, (long long)(value))

enum { COUNT = 1000 };

static void square(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    for (uint64_t i = begin; i < end; i++)
        ((uint64_t *)context)[i] = i * i;
}

static void double_in_place(const be_range *range) {
    for (uint64_t i = range->begin; i < range->end; i++)
        ((uint64_t *)range->buffers[0])[i] *= 2;
}

static void show_layout(void) {
    SHOW(BE_INOUT), SHOW(BE_MAX_PARTIAL_BYTES), SHOW(sizeof(be_loop));
    SHOW(offsetof(be_input, column)), SHOW(offsetof(be_job, workers));
    SHOW(offsetof(be_range, worker)), SHOW(offsetof(be_workload, grain));
    SHOW(offsetof(be_choice, launch)), SHOW(offsetof(be_plan_options, launch));
    SHOW(offsetof(be_tuning_options, callers));
}

int main(int argc, char **argv) {
    static uint64_t numbers[COUNT];
    static be_loop loop = BE_LOOP_INIT("squares");
    be_loop_for(&loop, COUNT, square, numbers);
    SHOW(numbers[COUNT - 1]), SHOW(be_loop_workers() > 0);

    const be_workload doubling = {BE_WORKLOAD_HEADER, .name = "doubling", .default_size = COUNT,
                                  .buffers = {{BE_INOUT, 8}}, .range = double_in_place};
    be_plan_options options = BE_PLAN_OPTIONS_INIT;
    options.executor = "pool", options.threads = 3, options.chunk = 7;
    be_plan *plan;
    if (be_plan_create(&doubling, COUNT, &options, &plan, NULL) ||
        be_plan_run(plan, (void *[]){numbers}, NULL, NULL))
        return 1;
    SHOW(numbers[COUNT - 1]), SHOW(be_plan_config(plan)->threads);
    be_plan_destroy(plan);

    be_profile *profile;
    const be_tuning *tuning;
    const be_tuning_options wanted = BE_TUNING_OPTIONS_INIT;
    if (be_profile_load(argv[1], &profile, NULL))
        return 1;
    SHOW(be_profile_select(profile, "absent", &wanted, &tuning, NULL));
    for (uint64_t size = 1; size <= 1000000000; size *= 10) {
        const be_choice *pick = be_pick(be_profile_find(profile, "polynomial"), size);
        printf("%s %u %llu %s %s\n", pick->executor, pick->threads, (unsigned long long)pick->chunk,
               pick->wait, pick->launch);
    }
    be_profile_free(profile);
    show_layout();
    return 0;
}
