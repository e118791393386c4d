/* Where in the user's code each site is. */
#ifndef BE_HARNESS_TRACE_LOCATE_H
#define BE_HARNESS_TRACE_LOCATE_H

#include "base/json.h"
#include "probe/table.h"

/* The places of be_trace. Without debug information a file and a line are null. If the table has
 * only regions, each is placed at its own body, whoever has written that. */
json_t *be_locate_sites(const be_probe_table *table);

#endif
