/* The page's interactive part: who wins at a size and a number of calls, and where the time goes.
 */
#ifndef BE_REPORT_HTML_EXPLORER_H
#define BE_REPORT_HTML_EXPLORER_H

#include "records/results.h"

/* Its controls, the sweeps' measurements and explorer.js. Writes nothing without a sweep. */
void be_write_explorer(FILE *out, const be_results *results);

#endif
