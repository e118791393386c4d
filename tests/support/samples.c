#include "tests/support/samples.h"

#include "tests/support/answers.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void sample_range(const be_range *range) {
    const be_job *job = range->job;
    const int which = (int)job->params[0];
    uint32_t *data = range->buffers[0], *bins = range->partial;
    if (which == SAMPLE_HISTOGRAM)
        memset(bins, 0, SAMPLE_BINS * sizeof *bins);
    for (uint64_t i = range->begin; i < range->end; i++) {
        if (which == SAMPLE_HISTOGRAM)
            bins[data[i] % SAMPLE_BINS]++;
        else
            sample_step(which, data, range->buffers[1], i, job->size, range->pass,
                        job->state ? *(uint32_t *)job->state : 3);
    }
}

static be_status fill(be_job *job, be_error *failure) {
    for (uint64_t i = 0; i < job->size + job->layout[0].extra_bytes / 4; i++)
        ((uint32_t *)job->buffers[0])[i] = (uint32_t)be_random_at(job->seed, i);
    return BE_OK;
}

static void add_bins(void *result, const void *partial) {
    for (int bin = 0; bin < SAMPLE_BINS; bin++)
        ((uint32_t *)result)[bin] += ((const uint32_t *)partial)[bin];
}

be_workload sample_workload(int which, int (*enqueue)(const be_range *range)) {
    const bool bins = which == SAMPLE_HISTOGRAM, smooth = which == SAMPLE_SMOOTH;
    return (be_workload){BE_WORKLOAD_HEADER,
                         .name = "sample",
                         .passes = 1 + smooth,
                         .buffers = {{bins ? BE_INPUT : BE_INOUT, 4, which == SAMPLE_GHOST ? 8 : 0},
                                     {smooth ? BE_SCRATCH : BE_UNUSED, 4}},
                         .params = {{"which", .preset = which, .max = SAMPLES}},
                         .setup = fill,
                         .range = sample_range,
                         .enqueue = enqueue,
                         .merge = bins ? add_bins : NULL,
                         .partial_bytes = bins ? SAMPLE_BINS * sizeof(uint32_t) : 0,
                         .same_launches = which != SAMPLE_SCALE};
}

/* What a call must do, written out without ranges or passes. */
static void expect(int which, uint32_t *data, uint64_t count, uint32_t factor, uint32_t *bins) {
    uint32_t before = count ? data[count - 1] : 0;
    const uint32_t first = count ? data[0] : 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t own = data[i];
        if (which == SAMPLE_SCALE)
            data[i] = own * factor + 1;
        if (which == SAMPLE_SMOOTH)
            data[i] = before + 3 * (i + 1 < count ? data[i + 1] : first);
        if (which == SAMPLE_GHOST)
            data[i + 1] += first + (uint32_t)i;
        bins[own % SAMPLE_BINS]++;
        before = own;
    }
}

/* Memory that ends at a page which nobody may touch, so its start has no more than its type's
 * alignment. The bytes before it are zero. */
typedef struct fenced {
    char *pages;
    size_t room;
    uint32_t *data;
} fenced;

static fenced fence(size_t bytes) {
    const size_t page = getpagesize(), room = be_round_up(bytes + 64, page);
    char *pages =
        mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + room, page, PROT_NONE), 0);
    return (fenced){pages, room, (uint32_t *)(pages + room - bytes)};
}

/* Three buffers take turns, at first slowly, so that every shortcut meets old and new ones. */
static void assert_calls(be_plan *plan, int which, uint64_t count, uint32_t *factor,
                         const be_gpu_api *locker) {
    const size_t bytes = 4 * count + (which == SAMPLE_GHOST ? 8 : 0);
    const int calls = count < 10000 ? 130 : 4;
    fenced memory[3], bins = fence(SAMPLE_BINS * sizeof(uint32_t));
    uint32_t *expected[3];
    for (int k = 0; k < 3; k++) {
        memory[k] = fence(bytes);
        expected[k] = malloc(bytes + 1);
        for (size_t i = 0; i < bytes / 4; i++)
            expected[k][i] = memory[k].data[i] = (uint32_t)be_random_at(k, i);
        if (locker)
            assert_int_equal(locker->lock(memory[k].pages, memory[k].room), 0);
    }
    for (int call = 0; call < calls; call++) {
        const int k = call < calls - 10 ? call / 80 : call % 3;
        uint32_t expected_bins[SAMPLE_BINS] = {0};
        if (locker && call == 110)
            assert_int_equal(locker->unlock(memory[1].pages), 0);
        *factor = 3 + 2 * call;
        assert_ok(be_plan_run(plan, (void *[]){memory[k].data}, bins.data, &error));
        expect(which, expected[k], count, *factor, expected_bins);
        assert_int_equal(memcmp(memory[k].data, expected[k], bytes), 0);
        assert_int_equal(memory[k].data[-1] | bins.data[-1], 0);
        if (which == SAMPLE_HISTOGRAM)
            assert_int_equal(memcmp(bins.data, expected_bins, sizeof expected_bins), 0);
    }
    for (int k = 0; k < 3; k++) {
        if (locker && (k != 1 || calls <= 110))
            locker->unlock(memory[k].pages);
        munmap(memory[k].pages, memory[k].room + getpagesize());
        free(expected[k]);
    }
    munmap(bins.pages, bins.room + getpagesize());
}

void assert_samples_on_own_memory(be_plan_options options, int (*enqueue)(const be_range *range),
                                  const be_gpu_api *locker) {
    static const uint64_t sizes[] = {0, 1, 7, 1024, 3001, 400003};
    uint32_t factor;
    for (int which = 0; which < SAMPLES; which++) {
        const be_workload workload = sample_workload(which, enqueue);
        const bool declined = options.executor && strcmp(options.executor, "hybrid") == 0 &&
                              (which == SAMPLE_SMOOTH || which == SAMPLE_GHOST);
        options.state = which == SAMPLE_SCALE ? &factor : NULL;
        for (size_t i = 0; i < BE_COUNT(sizes); i++) {
            be_plan *plan;
            assert_fails(be_plan_create(&workload, sizes[i], &options, &plan, &error),
                         declined ? BE_UNAVAILABLE : BE_OK, "different memories");
            if (plan)
                assert_calls(plan, which, sizes[i], &factor, locker);
            be_plan_destroy(plan);
        }
    }
}

void assert_gpu_plans(int (*enqueue)(const be_range *range), const be_gpu_api *api) {
    const be_plan_options cases[] = {
        {.executor = "gpu", .may_record = true},
        {.executor = "gpu", .threads = 2, .streams = 3, .chunk = 50000},
        {.executor = "gpu", .streams = 2, .memory = "pageable-plain"},
        {.executor = "hybrid", .threads = 2},
        {.executor = "gpu", .memory = "pinned", .may_record = true},
        {.executor = "hybrid", .threads = 3, .memory = "pinned"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_plan_options options = cases[i];
        options.struct_size = sizeof options;
        assert_samples_on_own_memory(options, enqueue, i >= 4 ? api : NULL);
    }
}

typedef struct own_caller {
    pthread_t thread;
    const be_workload *workload;
    be_plan_options options;
    be_status status;
    be_error error;
    uint32_t data[3001], expected[3001];
} own_caller;

static void *call_own_plan(void *context) {
    own_caller *own = context;
    const uint64_t count = BE_COUNT(own->data);
    uint32_t bins[SAMPLE_BINS] = {0};
    be_plan *plan;
    for (size_t i = 0; i < count; i++)
        own->expected[i] = own->data[i] = (uint32_t)be_random_at(own->options.caller, i);
    own->status = be_plan_create(own->workload, count, &own->options, &plan, &own->error);
    for (int call = 0; call < 100 && own->status == BE_OK; call++) {
        own->status = be_plan_run(plan, (void *[]){own->data}, NULL, &own->error);
        expect(SAMPLE_SMOOTH, own->expected, count, 0, bins);
    }
    be_plan_destroy(plan);
    return NULL;
}

void assert_plans_on_many_threads(int (*enqueue)(const be_range *range)) {
    const be_plan_options cases[] = {{.executor = "pool", .threads = 2},
                                     {.executor = "pool"},
                                     {.executor = "gpu"},
                                     {.executor = "gpu", .streams = 1, .wait = "sleep"},
                                     {.executor = "gpu", .streams = 1, .wait = "yield"},
                                     {.executor = "gpu", .streams = 1, .launch = "plain"}};
    const be_workload workload = sample_workload(SAMPLE_SMOOTH, enqueue);
    static own_caller callers[BE_COUNT(cases)];
    for (unsigned i = 0; i < BE_COUNT(cases); i++) {
        own_caller *own = &callers[i];
        own->workload = &workload, own->options = cases[i];
        own->options.struct_size = sizeof own->options;
        own->options.callers = BE_COUNT(cases), own->options.caller = i;
        assert_int_equal(pthread_create(&own->thread, NULL, call_own_plan, own), 0);
    }
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        pthread_join(callers[i].thread, NULL);
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        error = callers[i].error;
        assert_ok(callers[i].status);
        assert_memory_equal(callers[i].data, callers[i].expected, sizeof callers[i].data);
    }
}

/* The input is filled last, behind work that keeps the caller's stream busy. */
static void assert_plan_follows(int (*enqueue)(const be_range *range), const be_gpu_api *api,
                                void *stream) {
    enum { COUNT = 1000, BALLAST_BYTES = 32 << 20 };
    const be_workload workload = sample_workload(SAMPLE_HISTOGRAM, enqueue);
    be_plan_options options = BE_PLAN_OPTIONS_INIT;
    options.executor = "gpu-resident", options.stream = stream;
    be_plan *plan;
    void *input, *ballast;
    assert_ok(be_plan_create(&workload, COUNT, &options, &plan, &error));
    assert_int_equal(api->allocate(&input, COUNT * sizeof(uint32_t)) ||
                         api->allocate(&ballast, BALLAST_BYTES),
                     0);
    for (uint32_t byte = 1; byte < 5; byte++) {
        uint32_t bins[SAMPLE_BINS];
        for (int i = 0; i < 10; i++)
            assert_int_equal(api->fill(ballast, i, BALLAST_BYTES, stream), 0);
        assert_int_equal(api->fill(input, (int)byte, COUNT * sizeof(uint32_t), stream), 0);
        assert_ok(be_plan_run(plan, (void *[]){input}, bins, &error));
        assert_int_equal(bins[byte * 0x01010101 % SAMPLE_BINS], COUNT);
    }
    api->release(input), api->release(ballast);
    be_plan_destroy(plan);
}

void assert_resident_plans(int (*enqueue)(const be_range *range), const be_gpu_api *api) {
    enum { COUNT = 1001 };
    const be_workload workload = sample_workload(SAMPLE_SMOOTH, enqueue);
    be_plan_options options = BE_PLAN_OPTIONS_INIT;
    options.executor = "gpu-resident", options.may_record = options.inputs_ready = true;
    uint32_t host[COUNT], expected[COUNT], bins[SAMPLE_BINS] = {0}, *device;
    be_plan *plan;
    void *stream;
    assert_ok(be_plan_create(&workload, COUNT, &options, &plan, &error));
    assert_fails(be_plan_run(plan, (void *[]){host}, NULL, &error), BE_INVALID, "GPU's memory");
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = host[i] = (uint32_t)be_random_at(1, i);
    assert_int_equal(
        api->allocate((void **)&device, sizeof host + 4) || api->stream_create(&stream) ||
            api->copy_in(device + 1, host, sizeof host, stream) || api->stream_wait(stream),
        0);
    for (int call = 0; call < 50; call++) {
        assert_ok(be_plan_run(plan, (void *[]){device + 1}, NULL, &error));
        expect(SAMPLE_SMOOTH, expected, COUNT, 0, bins);
    }
    assert_int_equal(
        api->copy_out(host, device + 1, sizeof host, stream) || api->stream_wait(stream), 0);
    assert_memory_equal(host, expected, sizeof host);
    be_plan_destroy(plan);
    assert_plan_follows(enqueue, api, NULL);
    assert_plan_follows(enqueue, api, stream);
    api->stream_destroy(stream), api->release(device);
}

static void store_word(const be_range *range) {
    *(uint64_t *)range->partial = SAMPLE_WORD;
}

static void take_word(void *result, const void *partial) {
    *(uint64_t *)result = *(const uint64_t *)partial;
}

be_workload sample_word(int (*enqueue)(const be_range *range)) {
    return (be_workload){BE_WORKLOAD_HEADER,      .name = "word",       .range = store_word,
                         .enqueue = enqueue,      .merge = take_word,   .partial_bytes = 8,
                         .partial_is_word = true, .same_launches = true};
}

void assert_word_arrives_whole(const be_workload *workload, be_plan_options options) {
    be_plan *plan;
    options.struct_size = sizeof options, options.executor = "gpu-resident";
    assert_ok(be_plan_create(workload, 1, &options, &plan, &error));
    for (int call = 0; call < 60; call++) {
        uint64_t word;
        assert_ok(be_plan_run(plan, NULL, &word, &error));
        assert_int_equal(word, SAMPLE_WORD);
    }
    be_plan_destroy(plan);
}
