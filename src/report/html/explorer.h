/* The page's interactive part: who wins at a size and a number of calls, and where the time goes.
 */
#ifndef BE_REPORT_HTML_EXPLORER_H
#define BE_REPORT_HTML_EXPLORER_H

#include "records/results.h"

/* The sweeps' measurements, as explorer.js takes them. */
json_t *be_explorer_sweeps(const be_results *results);

/* Its controls, those sweeps and explorer.js. Writes nothing without a sweep. */
void be_write_explorer(FILE *out, const json_t *sweeps);

#endif
