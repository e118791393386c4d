#include "tests/support/fake_gpu.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FAULT = 700, REFUSAL = 9 };

typedef struct stream stream;

typedef struct event {
    stream *source;
    size_t position;
    bool sleeps;
} event;

typedef struct operation {
    void *to;
    const void *from; /* NULL: fill with byte */
    size_t bytes;
    int byte;
    bool by_kernel;
    be_range range; /* a launch, if it has a job */
    uint32_t state; /* its first bytes at the launch, as a kernel's argument would hold them */
    void *buffers[BE_MAX_BUFFERS];
    event awaited;
} operation;

struct stream {
    operation *queue;
    size_t count, done, capacity, captured_from;
    bool capturing;
    unsigned last_serial; /* of a graph: that of the newest memory when it was recorded */
    stream *captor;       /* whose recording it has joined. Its work then goes there, in order */
};

fake_gpu_state fake_gpu;
static void (*kernel)(const be_range *range);

/* Around all that threads share: what kernels can reach, and the legacy default stream. */
static pthread_mutex_t shared = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct {
    const char *begin, *end;
    unsigned serial;
} known[256];
static unsigned serials;
static stream legacy;

static void release_shared(const int *held) {
    (void)held;
    pthread_mutex_unlock(&shared);
}

#define HOLD_SHARED()                                                                              \
    __attribute__((cleanup(release_shared), unused)) const int held = pthread_mutex_lock(&shared)

static void remember(const char *memory, size_t bytes) {
    HOLD_SHARED();
    size_t i = 0;
    while (known[i].begin)
        if (++i == BE_COUNT(known))
            abort();
    known[i].begin = memory, known[i].end = memory + bytes, known[i].serial = ++serials;
}

static void forget(const void *memory) {
    HOLD_SHARED();
    for (size_t i = 0; i < BE_COUNT(known); i++)
        if (known[i].begin == memory)
            known[i].begin = known[i].end = NULL;
}

/* 0 if the GPU does not know it. */
static unsigned serial_of(const void *memory) {
    HOLD_SHARED();
    for (size_t i = 0; i < BE_COUNT(known); i++)
        if ((uintptr_t)memory >= (uintptr_t)known[i].begin &&
            (uintptr_t)memory < (uintptr_t)known[i].end)
            return known[i].serial;
    return 0;
}

static bool reaches(const void *memory) {
    return serial_of(memory) != 0;
}

/* A real kernel would fault on memory that it cannot reach. */
static void run_kernel(operation *launched) {
    be_job job = *launched->range.job;
    job.state = job.state ? &launched->state : NULL;
    launched->range.job = &job;
    if (launched->buffers[0] && !reaches(launched->buffers[0]))
        abort();
    kernel(&launched->range);
    launched->range.job = NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): waits nest no deeper than the streams that there are */
static void run_until(stream *lane, size_t position) {
    while (lane->done < position) {
        operation next = lane->queue[lane->done++];
        next.range.buffers = next.buffers;
        fake_gpu.queued--;
        if (next.awaited.source)
            run_until(next.awaited.source, next.awaited.position);
        else if (next.range.job)
            run_kernel(&next);
        else if (next.by_kernel && next.bytes && !(reaches(next.to) && reaches(next.from)))
            abort();
        else if (next.from)
            memcpy(next.to, next.from, next.bytes);
        else if (next.to)
            memset(next.to, next.byte, next.bytes);
    }
}

static int push(void *handle, operation next) {
    HOLD_SHARED();
    stream *lane = handle ? handle : &legacy;
    lane = lane->captor ? lane->captor : lane;
    if (fake_gpu.launches_until_fault == 0)
        return FAULT;
    if (lane->count == lane->capacity) {
        lane->capacity = 2 * lane->capacity + 64;
        operation *grown = reallocarray(lane->queue, lane->capacity, sizeof next);
        if (!grown)
            abort();
        lane->queue = grown;
    }
    lane->queue[lane->count++] = next;
    fake_gpu.queued++;
    if (fake_gpu.eager && !lane->capturing)
        run_until(lane, lane->count);
    return 0;
}

static be_text explain(int code) {
    return be_textf("fake error %d", code);
}

static int start_driver(int *device_count) {
    while (fake_gpu.start_hangs)
        pause();
    *device_count = 1;
    return fake_gpu.start_error;
}

static int launch_empty(void *lane) {
    (void)lane;
    return fake_gpu.probe_error;
}

static int current_device(int *device) {
    *device = 0;
    return 0;
}

static int start_context(int device) {
    return device > 0;
}

static int allocate(void **memory, size_t bytes) {
    if (bytes > fake_gpu.largest_allocation)
        return BE_CUDA_NO_MEMORY;
    fake_gpu.live_allocations++;
    if (posix_memalign(memory, 4096, bytes) != 0)
        abort();
    remember(*memory, bytes);
    return 0;
}

static int release(void *memory) {
    fake_gpu.live_allocations--;
    forget(memory);
    free(memory);
    return 0;
}

static int lock(void *host, size_t bytes) {
    remember(host, bytes);
    fake_gpu.live_locks++;
    return 0;
}

static int unlock(void *host) {
    forget(host);
    fake_gpu.live_locks--;
    return 0;
}

static int copy(void *to, const void *from, size_t bytes, void *lane) {
    return push(lane, (operation){.to = to, .from = from, .bytes = bytes});
}

static int launch_copy(void *to, const void *from, size_t bytes, void *lane) {
    return push(lane, (operation){.to = to, .from = from, .bytes = bytes, .by_kernel = true});
}

static int fill(void *to, int byte, size_t bytes, void *lane) {
    return push(lane, (operation){.to = to, .byte = byte, .bytes = bytes});
}

static int launch_signal(void *word, void *lane) {
    return fill(word, 0, sizeof(uint64_t), lane);
}

static int launch(const be_range *range) {
    fake_gpu.launches_until_fault -= fake_gpu.launches_until_fault > 0;
    if (fake_gpu.launches_until_refusal && --fake_gpu.launches_until_refusal == 0)
        return REFUSAL;
    operation next = {.range = *range};
    if (range->job->state)
        memcpy(&next.state, range->job->state, sizeof next.state);
    memcpy(next.buffers, range->buffers, sizeof next.buffers);
    return push(range->stream, next);
}

static int stream_create(void **lane) {
    *lane = calloc(1, sizeof(stream));
    return 0;
}

static int stream_destroy(void *lane) {
    free(((stream *)lane)->queue);
    free(lane);
    return 0;
}

static int stream_wait(void *lane) {
    HOLD_SHARED();
    lane = lane ? lane : &legacy;
    fake_gpu.stream_waits++;
    if (fake_gpu.launches_until_fault == 0)
        return FAULT;
    run_until(lane, ((stream *)lane)->count);
    return 0;
}

static int stream_follow(void *lane, void *mark) {
    stream *source = ((event *)mark)->source, *own = lane;
    if (source->capturing || source->captor) {
        own->captor = source->capturing ? source : NULL;
        source->captor = NULL;
        return 0;
    }
    return own->capturing ? REFUSAL : push(lane, (operation){.awaited = *(event *)mark});
}

static int event_create(void **mark, be_event_kind kind) {
    *mark = calloc(1, sizeof(event));
    ((event *)*mark)->sleeps = kind == BE_EVENT_SLEEPING;
    return 0;
}

static int event_destroy(void *mark) {
    free(mark);
    return 0;
}

static int event_record(void *mark, void *lane) {
    HOLD_SHARED();
    event *own = mark;
    own->source = lane ? lane : &legacy, own->position = own->source->count;
    return 0;
}

static int event_wait(void *mark) {
    fake_gpu.spinning_event_waits += !((event *)mark)->sleeps;
    run_until(((event *)mark)->source, ((event *)mark)->position);
    return 0;
}

/* It is reached at the second time of asking. */
static int event_query(void *mark, bool *reached) {
    *reached = ((event *)mark)->source->done >= ((event *)mark)->position;
    run_until(((event *)mark)->source, ((event *)mark)->position);
    return 0;
}

static int graph_begin(void *lane) {
    ((stream *)lane)->captured_from = ((stream *)lane)->count;
    ((stream *)lane)->capturing = true;
    return 0;
}

/* A graph is a stream that is never run, only copied. */
static int graph_end(void *handle, void **graph) {
    HOLD_SHARED();
    stream *lane = handle;
    stream_create(graph);
    ((stream *)*graph)->last_serial = serials;
    ((stream *)*graph)->capturing = true;
    for (size_t i = lane->captured_from; i < lane->count; i++)
        push(*graph, lane->queue[i]);
    fake_gpu.queued -= 2 * (int)(lane->count - lane->captured_from);
    lane->count = lane->captured_from;
    lane->capturing = false;
    return 0;
}

/* The real driver crashes on a copy whose memory has not stayed page-locked since the recording. */
static int graph_launch(void *graph, void *lane) {
    const stream *recorded = graph;
    int code = 0;
    fake_gpu.graph_launches++;
    for (const operation *next = recorded->queue; next < recorded->queue + recorded->count;
         next++) {
        if (next->from && next->bytes && !next->by_kernel &&
            (serial_of(next->from) - 1 >= recorded->last_serial ||
             serial_of(next->to) - 1 >= recorded->last_serial))
            abort();
        code = push(lane, *next);
    }
    return code;
}

/* Every operation takes a microsecond. */
static int event_elapsed(void *start, void *stop, double *ns) {
    const event *first = start, *last = stop;
    run_until(last->source, last->position);
    *ns = 1000 * (double)(last->position - first->position);
    return 0;
}

void fake_gpu_install(be_rig *rig) {
    static const be_gpu_api api = {
        .explain = explain,
        .start_driver = start_driver,
        .start_context = start_context,
        .current_device = current_device,
        .allocate = allocate,
        .release = release,
        .allocate_host = allocate,
        .release_host = release,
        .lock = lock,
        .unlock = unlock,
        .reaches = reaches,
        .copy_in = copy,
        .copy_out = copy,
        .fill = fill,
        .launch_empty = launch_empty,
        .launch_copy = launch_copy,
        .launch_signal = launch_signal,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_wait = stream_wait,
        .stream_follow = stream_follow,
        .event_create = event_create,
        .event_destroy = event_destroy,
        .event_record = event_record,
        .event_elapsed = event_elapsed,
        .event_wait = event_wait,
        .event_query = event_query,
        .graph_begin = graph_begin,
        .graph_end = graph_end,
        .graph_launch = graph_launch,
        .graph_destroy = stream_destroy,
    };
    be_gpu_stop(&rig->gpu);
    rig->gpu = (be_gpu){.api = &api, .info = {.free_bytes = 1 << 30}, .process_ns = 1e6};
    fake_gpu = (fake_gpu_state){.launches_until_fault = -1, .largest_allocation = SIZE_MAX};
}

be_problem fake_gpu_problem(const be_workload *workload) {
    be_problem problem = be_problem_of(workload, 1, BE_ISA_PORTABLE);
    kernel = workload->range;
    problem.workload.enqueue = launch;
    return problem;
}
