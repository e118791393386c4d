#include "audit/prices.h"

#include "harness/process/child.h"
#include "stats/regions.h"
#include "subjects/command/empty_region.h"

#include <breakeven/pool.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_SAMPLES = 301, DRIVER_STARTS = 3, COPIED_BYTES = 64 << 20 };

static const double sampling_ns = 20e6;

static double median_of(double (*sample)(void *context), void *context) {
    double samples[MOST_SAMPLES];
    size_t count = 0;
    for (const int64_t start_ns = be_now_ns();
         count < 3 || (count < MOST_SAMPLES && be_since_ns(start_ns) < sampling_ns); count++)
        samples[count] = sample(context);
    return be_middle(samples, count);
}

static void *do_nothing(void *unused) {
    return unused;
}

static double sample_thread(void *unused) {
    const int64_t start_ns = be_now_ns();
    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, unused) == 0)
        pthread_join(thread, NULL);
    return be_since_ns(start_ns);
}

static double sample_pool(void *pool) {
    const int64_t start_ns = be_now_ns();
    be_pool_for(pool, 0, be_pool_threads(pool), 0, be_pool_nothing, NULL);
    return be_since_ns(start_ns);
}

static be_status price_threads(void *unused, void *reply, be_error *error) {
    be_prices *prices = reply;
    be_pool *pool;
    prices->thread_ns = median_of(sample_thread, unused);
    BE_TRY(be_pool_create(NULL, &pool, error));
    prices->pool_ns = median_of(sample_pool, pool);
    be_pool_destroy(pool);
    return BE_OK;
}

typedef struct block {
    size_t bytes;
    double faults;
} block;

static long count_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

static double sample_block(void *context) {
    block *b = context;
    const long faults = count_faults();
    const int64_t start_ns = be_now_ns();
    char *bytes = mmap(NULL, b->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; bytes != MAP_FAILED && at < b->bytes; at += (size_t)getpagesize())
        bytes[at] = 1;
    munmap(bytes, b->bytes);
    b->faults = (double)BE_MAX(1, count_faults() - faults);
    return be_since_ns(start_ns) / b->faults;
}

/* A large block may get huge pages, whose faults are fewer and dearer. */
static be_status price_faults(void *context, void *reply, be_error *error) {
    (void)error;
    block *b = context;
    be_prices *prices = reply;
    prices->fault_ns = median_of(sample_block, b);
    prices->fault_bytes = (double)b->bytes / b->faults;
    return BE_OK;
}

/* The driver is called directly, as the program may use CUDA where breakeven was built without. */
typedef struct driver {
    int (*init)(unsigned flags), (*retain)(void **context, int device), (*use)(void *context);
    int (*allocate)(uint64_t *address, size_t bytes),
        (*pin)(void *host, size_t bytes, unsigned flags);
    int (*unpin)(void *host), (*copy)(uint64_t to, const void *from, size_t bytes);
    uint64_t device;
    void *host;
} driver;

static double sample_pinning(void *context) {
    const driver *cuda = context;
    const int64_t start_ns = be_now_ns();
    return cuda->pin(cuda->host, COPIED_BYTES, 0) || cuda->unpin(cuda->host)
               ? 0
               : be_since_ns(start_ns);
}

static double sample_copy(void *context) {
    const driver *cuda = context;
    const int64_t start_ns = be_now_ns();
    return cuda->copy(cuda->device, cuda->host, COPIED_BYTES) ? 0 : be_since_ns(start_ns);
}

/* If `wanted` is not NULL it makes a context, and that says whether to price copies too. */
static be_status price_cuda(void *wanted, void *reply, be_error *error) {
    be_prices *prices = reply;
    driver cuda;
    const struct {
        const char *name;
        void *to;
    } symbols[] = {{"cuInit", &cuda.init},
                   {"cuDevicePrimaryCtxRetain", &cuda.retain},
                   {"cuCtxSetCurrent", &cuda.use},
                   {"cuMemAlloc_v2", &cuda.allocate},
                   {"cuMemHostRegister_v2", &cuda.pin},
                   {"cuMemHostUnregister", &cuda.unpin},
                   {"cuMemcpyHtoD_v2", &cuda.copy}};
    const int64_t start_ns = be_now_ns();
    void *library = dlopen("libcuda.so.1", RTLD_NOW), *context;
    for (size_t i = 0; i < BE_COUNT(symbols); i++)
        if (!library || !(*(void **)symbols[i].to = dlsym(library, symbols[i].name)))
            return BE_FAIL(error, BE_UNAVAILABLE, "there is no driver");
    prices->driver_ns = cuda.init(0) ? 0 : be_since_ns(start_ns);
    if (!wanted || cuda.retain(&context, 0) || cuda.use(context) || !*(const bool *)wanted)
        return BE_OK;
    cuda.host = mmap(NULL, COPIED_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (cuda.host == MAP_FAILED || cuda.allocate(&cuda.device, COPIED_BYTES))
        return BE_OK;
    prices->pin_ns_per_byte = median_of(sample_pinning, &cuda) / COPIED_BYTES;
    if (cuda.pin(cuda.host, COPIED_BYTES, 0) == 0)
        prices->copy_ns_per_byte = median_of(sample_copy, &cuda) / COPIED_BYTES;
    return BE_OK;
}

static be_prices in_new_process(be_status (*price)(void *, void *, be_error *), void *context) {
    be_prices prices = {0};
    be_child child = {.body = price,
                      .context = context,
                      .reply = &prices,
                      .reply_bytes = sizeof prices,
                      .timeout_ns = 30e9};
    if (be_child_run(&child, &(be_error){""}) == BE_OK)
        prices.exit_ns = child.exit_ns;
    return prices;
}

static void add_cuda(be_prices *prices, bool copies) {
    const be_prices first = in_new_process(price_cuda, &copies);
    double starts_ns[DRIVER_STARTS] = {first.driver_ns};
    for (int i = 1; i < DRIVER_STARTS; i++)
        starts_ns[i] = in_new_process(price_cuda, NULL).driver_ns;
    prices->driver_ns = be_middle(starts_ns, DRIVER_STARTS), prices->exit_ns = first.exit_ns;
    prices->copy_ns_per_byte = first.copy_ns_per_byte,
    prices->pin_ns_per_byte = first.pin_ns_per_byte;
}

be_prices be_measure_prices(const be_trace *trace, const be_setting *setting) {
    bool has[BE_COST_KINDS] = {false};
    be_region longest = {0};
    double bytes = 1 << 20, blocks = 1;
    BE_EACH_LINE(line, trace) {
        has[line->kind] = true;
        const be_region region = line->kind == BE_OPENMP ? be_region_of(trace, line) : longest;
        if (be_lengths_ns(&region.lengths) > be_lengths_ns(&longest.lengths))
            longest = region;
        if (line->kind == BE_PAGE_FAULTS)
            bytes += BE_SUM(line, slow_bytes), blocks += BE_SUM(line, calls);
    }
    be_prices prices = has[BE_THREAD_CREATE] || has[BE_WAIT] ? in_new_process(price_threads, NULL)
                                                             : (be_prices){0};
    const be_prices faults =
        in_new_process(price_faults, &(block){(size_t)fmin(bytes / blocks, 32 << 20), 0});
    prices.fault_ns = faults.fault_ns, prices.fault_bytes = faults.fault_bytes;
    if (longest.runtime)
        prices.region_ns = be_empty_region_ns(longest.runtime, setting, 0, longest.threads);
    if (has[BE_CUDA_START])
        add_cuda(&prices, has[BE_CUDA_COPY]);
    return prices;
}
