/* CUDA's calls, and what the GPU does meanwhile. Most programs link CUDA's runtime statically, so
 * no preloaded function sees their calls. But the driver loads the probe too, and calls
 * InitializeInjection, which loads CUPTI. Every library's calls end in the driver's. */
#include "base/random.h"
#include "probe/sites.h"

#include <cupti.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

// clang-format off
#define CUPTI_FUNCTIONS(X)                                                                         \
    X(cuptiSubscribe) X(cuptiUnsubscribe) X(cuptiGetCallbackName) X(cuptiEnableCallback)           \
    X(cuptiGetResultString) X(cuptiActivityRegisterTimestampCallback)                              \
    X(cuptiActivityRegisterCallbacks) X(cuptiActivityEnable) X(cuptiActivityGetNextRecord)         \
    X(cuptiActivityFlushAll)
// clang-format on

#define POINTER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
static struct { CUPTI_FUNCTIONS(POINTER) } cupti;

/* What the call's first two parameters hold. */
typedef enum role { PLAIN, ALLOCATES, REGISTERS, FREES, COPIES_IN, COPIES_OUT } role;

typedef struct call_type {
    const char *prefix;
    be_activity kind;
    role role;
} call_type;

/* The first that matches counts. The others, such as cuCtxGetDevice, are many and quick. */
static const call_type types[] = {{"cuInit", BE_CUDA_START, PLAIN},
                                  {"cuCtxCreate", BE_CUDA_START, PLAIN},
                                  {"cuCtxDestroy", BE_CUDA_START, PLAIN},
                                  {"cuDevicePrimaryCtxRe", BE_CUDA_START, PLAIN},
                                  {"cuModuleLoad", BE_CUDA_START, PLAIN},
                                  {"cuLibraryLoad", BE_CUDA_START, PLAIN},
                                  {"cuMemAlloc", BE_CUDA_ALLOC, ALLOCATES},
                                  {"cuMemHostAlloc", BE_CUDA_ALLOC, ALLOCATES},
                                  {"cuMemHostRegister", BE_CUDA_ALLOC, REGISTERS},
                                  {"cuMemFree", BE_CUDA_ALLOC, FREES},
                                  {"cuMemHostUnregister", BE_CUDA_ALLOC, FREES},
                                  {"cuLaunch", BE_CUDA_LAUNCH, PLAIN},
                                  {"cuGraphLaunch", BE_CUDA_LAUNCH, PLAIN},
                                  {"cuMemset", BE_CUDA_LAUNCH, PLAIN},
                                  {"cuCtxSynchronize", BE_CUDA_SYNC, PLAIN},
                                  {"cuStreamSynchronize", BE_CUDA_SYNC, PLAIN},
                                  {"cuEventSynchronize", BE_CUDA_SYNC, PLAIN},
                                  {"cuMemcpyHtoD", BE_CUDA_COPY, COPIES_IN},
                                  {"cuMemcpyDtoH", BE_CUDA_COPY, COPIES_OUT},
                                  {"cuMemcpy", BE_CUDA_COPY, PLAIN}};

enum { MOST_CALLBACKS = 2048, RECENT_CALLS = 1 << 18, BLOCKS = 1 << 12, BUFFER_BYTES = 1 << 20 };

static const call_type *type_of[MOST_CALLBACKS];

/* The GPU's records come late, and name the call that they belong to by its number. */
static be_probe_site *recent_calls[RECENT_CALLS];

/* So that freeing is charged to the line that allocated. A later block may take one's place. */
typedef struct block {
    uint64_t address;
    be_probe_site *site;
} block;

static block *block_at(uint64_t address) {
    static block blocks[BLOCKS];
    return &blocks[be_mix(address) % BLOCKS];
}

static _Thread_local struct {
    unsigned depth;
    be_probe_site *site;
    uint64_t begin;
} open_call;

typedef union parameter {
    uint64_t value;
    const uint64_t *pointer;
} parameter;

static void enter(const call_type *type, const CUpti_CallbackData *call, const void *caller) {
    const parameter *given = call->functionParams;
    be_probe_site *site;
    if (type->role == FREES && block_at(given->value)->address == given->value)
        site = block_at(given->value)->site;
    else if ((site = be_site_here(type->kind, caller)))
        be_add(&site->calls, 1);
    if (site)
        site->object = type->kind == BE_CUDA_START;
    if (site && type->role >= COPIES_IN)
        be_had_before(site, given[type->role == COPIES_IN].value, given[2].value);
    recent_calls[call->correlationId % RECENT_CALLS] = open_call.site = site;
    be_self.busy = true;
    open_call.begin = be_ticks();
}

static void leave(const call_type *type, const CUpti_CallbackData *call) {
    const uint64_t end = be_ticks();
    const parameter *given = call->functionParams;
    be_self.busy = false, be_self.blocked += be_since(open_call.begin, end);
    be_count(open_call.site, type->kind, open_call.begin, end);
    if ((type->role == ALLOCATES || type->role == REGISTERS) &&
        *(CUresult *)call->functionReturnValue == CUDA_SUCCESS) {
        const uint64_t address = type->role == ALLOCATES ? *given->pointer : given->value;
        *block_at(address) = (block){address, open_call.site};
    }
}

static void CUPTIAPI on_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                             const void *data) {
    (void)unused;
    const CUpti_CallbackData *call = data;
    if (domain != CUPTI_CB_DOMAIN_DRIVER_API || !be_probe.audits)
        return;
    if (call->callbackSite == CUPTI_API_ENTER && open_call.depth++ == 0)
        enter(type_of[id], call, BE_CALLER);
    else if (call->callbackSite == CUPTI_API_EXIT && open_call.depth && --open_call.depth == 0)
        leave(type_of[id], call);
}

/* Later versions of these records only add fields. */
static void take_record(const CUpti_Activity *record) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        const CUpti_ActivityKernel8 *kernel = (const void *)record;
        be_add(&be_probe.process->kernel_ticks, be_since(kernel->start, kernel->end));
        be_add_span(recent_calls[kernel->correlationId % RECENT_CALLS], BE_GPU_KERNEL,
                    kernel->streamId, kernel->start, kernel->end);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        const CUpti_ActivityMemset4 *fill = (const void *)record;
        be_add_span(recent_calls[fill->correlationId % RECENT_CALLS], BE_GPU_KERNEL, fill->streamId,
                    fill->start, fill->end);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const CUpti_ActivityMemcpy5 *copy = (const void *)record;
        be_probe_site *site = recent_calls[copy->correlationId % RECENT_CALLS];
        const bool pageable = copy->srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                              copy->dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
        if (site)
            be_add(&site->bytes, copy->bytes), be_add(&site->slow_bytes, pageable * copy->bytes);
        be_add_span(site, BE_GPU_COPY, copy->streamId, copy->start, copy->end);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
        const CUpti_ActivityMemcpyPtoP4 *copy = (const void *)record;
        be_add_span(recent_calls[copy->correlationId % RECENT_CALLS], BE_GPU_COPY, copy->streamId,
                    copy->start, copy->end);
    }
}

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
    const bool was_busy = be_self.busy;
    be_self.busy = true;
    *buffer = malloc(BUFFER_BYTES), *bytes = *buffer ? BUFFER_BYTES : 0, *most_records = 0;
    be_self.busy = was_busy;
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                                 size_t used) {
    (void)context, (void)stream, (void)bytes;
    for (CUpti_Activity *record = NULL;
         cupti.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;)
        take_record(record);
    free(buffer);
}

/* A forked child has the handler too, but not CUDA. */
static void flush(void) {
    if (!be_probe.process || !be_probe.process->cuda_begin)
        return;
    const uint64_t begin = be_ticks();
    be_self.busy = true;
    cupti.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    be_self.busy = false;
    be_probe.process->cuda_end = be_ticks();
    be_probe.process->own_ticks += be_probe.process->cuda_end - begin;
}

static uint64_t CUPTIAPI read_ticks(void) {
    return be_ticks();
}

/* The one that the program has loaded goes first, as a process can have only one. */
static bool load_cupti(void) {
    void *library = dlopen(basename(BE_CUPTI_PATH), RTLD_LAZY);
    library = library ? library : dlopen(BE_CUPTI_PATH, RTLD_LAZY);
    bool whole = library != NULL;
#define LOAD(name) whole = whole && (*(void **)&cupti.name = dlsym(library, #name));
    CUPTI_FUNCTIONS(LOAD)
    return whole;
}

static void choose_calls(CUpti_SubscriberHandle subscriber) {
    for (CUpti_CallbackId id = 1; id < MOST_CALLBACKS; id++) {
        const char *name = NULL;
        if (cupti.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS)
            continue;
        for (const call_type *type = types; !type_of[id] && type < types + BE_COUNT(types); type++)
            if (strncmp(name, type->prefix, strlen(type->prefix)) == 0)
                type_of[id] = type;
        if (type_of[id])
            cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
}

static CUptiResult subscribe(void) {
    static const CUpti_ActivityKind kinds[] = {
        CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
    CUpti_SubscriberHandle subscriber;
    CUptiResult result = cupti.cuptiSubscribe(&subscriber, on_call, NULL);
    if (result != CUPTI_SUCCESS)
        return result;
    result = cupti.cuptiActivityRegisterTimestampCallback(read_ticks);
    result = result ? result : cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
    for (size_t i = 0; i < BE_COUNT(kinds); i++)
        result = result ? result : cupti.cuptiActivityEnable(kinds[i]);
    if (result != CUPTI_SUCCESS) {
        cupti.cuptiUnsubscribe(subscriber);
        return result;
    }
    choose_calls(subscriber);
    atexit(flush);
    return CUPTI_SUCCESS;
}

BE_EXPORT int InitializeInjection(void);
int InitializeInjection(void) {
    be_probe_start();
    be_probe_process *process = be_probe.process;
    if (!be_probe.audits || process->cuda_begin)
        return 1;
    process->cuda_begin = be_ticks();
    be_self.busy = true;
    const char *cause = "";
    CUptiResult result = CUPTI_SUCCESS;
    if (!load_cupti())
        snprintf(process->no_cuda, sizeof process->no_cuda, "CUPTI cannot be loaded: %s",
                 dlerror());
    else if ((result = subscribe()) == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
        snprintf(process->no_cuda, sizeof process->no_cuda, "another profiler is using CUPTI");
    else if (result != CUPTI_SUCCESS && cupti.cuptiGetResultString(result, &cause) == CUPTI_SUCCESS)
        snprintf(process->no_cuda, sizeof process->no_cuda, "CUPTI refused, with %s", cause);
    be_self.busy = false;
    process->own_ticks = be_ticks() - process->cuda_begin;
    be_self.blocked += process->own_ticks;
    return 1;
}
