/* A place in a program: {file, line, function, module, address}, of which any may be unknown. */
#ifndef BE_RECORDS_PLACE_H
#define BE_RECORDS_PLACE_H

#include "base/json.h"
#include "base/text.h"

/* "rows.c:41", or "libz.so.1+0x3f20". */
be_text be_place_text(const json_t *place);

/* The same, and then " in main" if the function is known. */
be_text be_place_in_function(const json_t *place);

/* An OpenMP clause that runs a region on one thread, in the file's language: always, or only for
 * its short calls. It names `parallel`, since a bare `if` would turn a simd loop's vectors off too.
 */
const char *be_serial_clause(const json_t *place, bool always);

#endif
