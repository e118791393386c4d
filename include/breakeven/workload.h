/* What to compute, apart from how it is scheduled.
 *
 * A workload declares its buffers and a function over a range of units. breakeven cuts the units
 * into ranges and runs them on threads or CUDA streams: on buffers that it allocates, fills and
 * checks when it measures a plug-in, and on yours with <breakeven/plan.h>. Nothing here needs
 * linking.
 *
 * be_workload, be_input, be_job and be_range only ever grow at their ends. The other structs are
 * final. */
#ifndef BREAKEVEN_WORKLOAD_H
#define BREAKEVEN_WORKLOAD_H

#include <breakeven/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BE_WORKLOAD_VERSION 1

enum {
    BE_MAX_BUFFERS = 8,
    BE_MAX_PARAMS = 8,
    BE_PARTIAL_BYTES = 64, /* the usual room for one range's partial result */
    BE_MAX_PARTIAL_BYTES = 1 << 20,
    BE_WORKSPACE_BYTES = 65536, /* the device memory that each stream has to itself */
    BE_SLACK_BYTES = 64 /* may be read, but not written, past a buffer that breakeven owns */
};

typedef enum be_role {
    BE_UNUSED = 0,
    BE_INPUT = 1,          /* read only; copied to the GPU before the first pass */
    BE_OUTPUT = 2,         /* written whole by every call; copied back after the last pass */
    BE_SCRATCH = 3,        /* carries data between passes; never copied, never cleared */
    BE_DEVICE_SCRATCH = 4, /* the same, but it exists on the GPU alone */
    BE_INOUT =
        5 /* updated in place; copied both ways. Every measured call starts from the same data */
} be_role;

/* A buffer holds units * unit_bytes + extra_bytes, and starts on a page if breakeven owns it. A
 * range may read an input's extra_bytes beyond its own units, so they are copied with every range.
 * An output's extra_bytes are the last range's to write. */
typedef struct be_buffer {
    be_role role;
    uint64_t unit_bytes;
    uint64_t extra_bytes;
} be_buffer;

/* A number that users set with --param NAME=VALUE. */
typedef struct be_param {
    const char *name;
    const char *summary;
    double preset, min, max;
    bool whole;
} be_param;

/* The widest instruction set that a range function should use. */
typedef enum be_isa { BE_ISA_PORTABLE = 0, BE_ISA_AVX2 = 1, BE_ISA_AVX512 = 2 } be_isa;

/* What load has made of a user's file. It starts as zeros, but for column. */
typedef struct be_input {
    uint64_t size;              /* its items */
    uint64_t width;             /* if they form rows */
    void *data[BE_MAX_BUFFERS]; /* from malloc; breakeven frees them, also after a failure */
    char note[512];             /* shown to the user, such as which lines were skipped */
    const char *column; /* what --column says, or NULL. A load that follows it sets it to NULL */
} be_input;

/* One problem of one size. */
typedef struct be_job {
    uint64_t size;  /* items, as users count them */
    uint64_t units; /* what ranges count; the same as size unless plan says otherwise */
    uint64_t seed;
    be_isa isa;
    double params[BE_MAX_PARAMS]; /* in the order of be_workload.params */
    be_buffer layout[BE_MAX_BUFFERS];
    void *buffers[BE_MAX_BUFFERS]; /* in host memory */
    void *result;                  /* partial_bytes, into which merge gathers the partials */
    void *state;                   /* the workload's own */
    const be_input *input;         /* NULL, or the data to cut or repeat to this size */
    unsigned workers; /* every be_range.worker is below this, so it can size scratch or state */
} be_job;

/* Units [begin, end) of one pass, never empty. Ranges of a pass run in any order and at once. Every
 * pass of a call is cut at the same places, and starts when the one before has ended everywhere. A
 * global step is a pass in which only the range with begin == 0 acts. */
typedef struct be_range {
    const be_job *job;
    void *const *buffers; /* the whole buffers: host pointers in range, device ones in enqueue */
    uint64_t begin, end;
    unsigned pass;
    void *partial;   /* with merge, the last pass overwrites this with the range's result */
    void *stream;    /* enqueue only: the cudaStream_t */
    void *workspace; /* enqueue only: zero at first, and afterwards as the last kernel left it */
    /* Its thread, or in enqueue its stream: no two ranges of one run at once. Where both work on a
     * call, the threads are numbered after the streams. */
    unsigned worker;
} be_range;

typedef struct be_span {
    uint64_t begin, end; /* in bytes */
} be_span;

/* Only the first two fields, name and range are required. */
typedef struct be_workload {
    unsigned version;   /* BE_WORKLOAD_VERSION */
    size_t struct_size; /* sizeof(be_workload) */
    const char *name;
    const char *summary;
    const char *items;     /* what size counts, in the plural; "items" if NULL */
    uint64_t default_size; /* where sweeps end; 10M if 0 */
    unsigned passes;       /* 1 if 0 */
    be_buffer buffers[BE_MAX_BUFFERS];
    be_param params[BE_MAX_PARAMS];

    /* Adjusts size, units and layout before anything is allocated. It must not allocate, and must
     * leave alone a size that it has rounded before. */
    be_status (*plan)(be_job *job, be_error *error);
    /* Runs once the buffers exist: fills the inputs, makes state. */
    be_status (*setup)(be_job *job, be_error *error);
    /* Fills the inputs of a range, after setup and in parallel. */
    void (*generate)(const be_range *range);
    /* Undoes a setup that succeeded. */
    void (*teardown)(be_job *job);

    /* The work on the CPU. */
    void (*range)(const be_range *range);
    /* The same work, launched on range->stream without waiting. Returns cudaGetLastError(). */
    int (*enqueue)(const be_range *range);
    /* The bytes of an input or output that a range touches, if not just its own units'. */
    be_span (*span)(const be_job *job, unsigned buffer, uint64_t begin, uint64_t end);
    /* Folds a partial into the result, which starts as zeros. Called in the order of the ranges. */
    void (*merge)(void *result, const void *partial);
    /* Compares the outputs and the result with an independent reference: BE_OK or BE_WRONG. Without
     * it they must equal, bit for bit, those of a serial run. An in-place buffer has had one call
     * since it was filled. */
    be_status (*check)(const be_job *job, be_error *error);

    /* Reads the file given to --input. The file's name is added to any message. */
    be_status (*load)(FILE *file, const char *name, be_input *input, be_error *error);
    /* Writes the answer to the file given to --output. breakeven notices write errors itself. */
    be_status (*save)(const be_job *job, const char *name, FILE *file, be_error *error);
    const char *save_endings; /* that the name must have, such as ".png .pgm"; any if NULL */

    /* A promise: the partial is 8 bytes, and storing it is the last thing that the kernels do. The
     * host may then watch for it, which is quicker than waiting for the stream. */
    bool partial_is_word;

    size_t partial_bytes; /* of a partial and of the result; BE_PARTIAL_BYTES if 0 */
    /* A promise: enqueue makes the same launches whenever the range's buffers and units are the
     * same, whatever state or globals hold. They may then be recorded once, and replayed. */
    bool same_launches;

    /* A hint: ranges of a multiple of this many units run at full speed. The pool cuts each
     * thread's share into up to 128 ranges, so that threads can help each other, and goes no finer
     * than this. With 0 it judges by the buffers' sizes, and allows for units that are slow. */
    uint64_t grain;
} be_workload;

/* Opens the initialiser of a be_workload. */
#define BE_WORKLOAD_HEADER .version = BE_WORKLOAD_VERSION, .struct_size = sizeof(be_workload)

/* Declares what a shared object exports: BE_PLUGIN = {BE_WORKLOAD_HEADER, .name = ...}; */
#ifdef __cplusplus
#define BE_PLUGIN extern "C" __attribute__((visibility("default"))) const be_workload be_plugin
#else
#define BE_PLUGIN __attribute__((visibility("default"))) const be_workload be_plugin
#endif

#endif
