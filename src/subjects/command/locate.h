/* Where in the source a region is. */
#ifndef BE_SUBJECTS_COMMAND_LOCATE_H
#define BE_SUBJECTS_COMMAND_LOCATE_H

#include "base/json.h"
#include "probe/table.h"

/* {file, line, function, module, address}. Without debug information the first two are null. */
json_t *be_locate_region(const be_probe_region *region);

#endif
