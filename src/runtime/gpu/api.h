/* The CUDA calls that breakeven makes, as a table: a build without CUDA has none, and the tests
 * bring their own. Calls return a cudaError_t; streams, events and graphs are CUDA's handles. */
#ifndef BE_RUNTIME_GPU_API_H
#define BE_RUNTIME_GPU_API_H

#include "base/text.h"

enum { BE_CUDA_NO_MEMORY = 2 };

/* What the host does while it waits for the GPU. */
typedef enum be_gpu_waiting { BE_GPU_SPIN, BE_GPU_YIELD, BE_GPU_BLOCK } be_gpu_waiting;

typedef enum be_event_kind { BE_EVENT_PLAIN, BE_EVENT_TIMED, BE_EVENT_SLEEPING } be_event_kind;

typedef struct be_gpu_info {
    be_text name;
    uint64_t memory_bytes, free_bytes;
    int capability; /* 90 for sm_90 */
    int multiprocessors, copy_engines;
    int driver_version, runtime_version; /* 13000 for 13.0 */
    char driver_release[80];             /* "580.65.06", or "" */
    const char *persistence;             /* "on", "off" or NULL */
} be_gpu_info;

typedef struct be_gpu_api {
    /* Puts a failure into words, and clears it unless it is sticky. */
    be_text (*explain)(int code);

    int (*start_driver)(int *device_count);
    int (*start_context)(int device); /* negative: the calling thread's current one */
    int (*current_device)(int *device);
    int (*set_waiting)(be_gpu_waiting how);
    int (*describe)(int device, be_gpu_info *info);

    int (*allocate)(void **device, size_t bytes);
    int (*release)(void *device);
    int (*allocate_host)(void **host, size_t bytes); /* page-locked, and visible to kernels */
    int (*release_host)(void *host);
    int (*lock)(void *host, size_t bytes);
    int (*unlock)(void *host);
    bool (*reaches)(const void *memory); /* whether kernels can use this very pointer */

    int (*copy_in)(void *device, const void *host, size_t bytes, void *stream);
    int (*copy_out)(void *host, const void *device, size_t bytes, void *stream);
    int (*fill)(void *device, int byte, size_t bytes, void *stream);
    int (*launch_empty)(void *stream);
    int (*launch_copy)(void *to, const void *from, size_t bytes, void *stream);
    int (*launch_signal)(void *word, void *stream);

    int (*stream_create)(void **stream);
    int (*stream_destroy)(void *stream);
    int (*stream_wait)(void *stream);
    int (*stream_follow)(void *stream, void *event);

    int (*event_create)(void **event, be_event_kind kind);
    int (*event_destroy)(void *event);
    int (*event_record)(void *event, void *stream);
    int (*event_wait)(void *event);
    int (*event_query)(void *event, bool *reached);
    int (*event_elapsed)(void *start, void *stop, double *ns); /* waits for stop */

    int (*graph_begin)(void *stream);
    int (*graph_end)(void *stream, void **graph);
    int (*graph_launch)(void *graph, void *stream);
    int (*graph_destroy)(void *graph);
} be_gpu_api;

/* NULL in a build without CUDA. */
const be_gpu_api *be_gpu_calls(void);

#endif
