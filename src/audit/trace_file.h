#ifndef BE_AUDIT_TRACE_FILE_H
#define BE_AUDIT_TRACE_FILE_H

#include "stats/trace.h"

/* In Chrome's trace event format, which Perfetto opens. */
be_status be_write_trace_file(const be_trace *trace, const char *path, be_error *error);

#endif
