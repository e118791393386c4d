/* A plot in a page. */
#ifndef BE_REPORT_HTML_FIGURE_H
#define BE_REPORT_HTML_FIGURE_H

#include "base/json.h"

/* With links, each row of the plot leads to the anchor of that index. */
void be_page_figure(FILE *out, const char *folder, const json_t *plot, const json_t *links);

#endif
