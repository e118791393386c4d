/* The spans of a trace, for a picture and for Perfetto. */
#ifndef BE_AUDIT_TIMELINE_H
#define BE_AUDIT_TIMELINE_H

#include "stats/trace.h"

/* Until when every span is known, or is few enough to draw. */
uint64_t be_drawn_until(const be_trace *trace);

/* [{begin_ns, end_ns, rows: [{label, moments}]}]: the run, with `cut` if that is only its start,
 * and then a close-up of a few events of this kind if it has many. See be_shade. */
json_t *be_timelines(const be_trace *trace, be_activity kind);

#endif
