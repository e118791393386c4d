/* One call, recorded span by span. Of several calls, that of median length is kept. */
#ifndef BE_CLASSICS_TRACE_H
#define BE_CLASSICS_TRACE_H

#include "measure/bench.h"

enum { BE_TRACED_THREADS = 8, BE_TRACED_CHUNKS = 8 };

/* A trace is {"label", "total_ns", "spans": [[lane, kind, begin_ns, end_ns], ...]}, and is appended
 * to traces. A thread's kinds are waiting to start, computing and waiting for the join. */
be_status be_trace_threads(be_bench *bench, be_config config, json_t *traces, be_error *error);

/* A stream's kinds are copy in, kernel and copy out. */
be_status be_trace_streams(be_bench *bench, const be_problem *problem, uint64_t size,
                           unsigned streams, json_t *traces, be_error *error);

#endif
