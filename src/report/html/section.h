/* A section of a report in a page. */
#ifndef BE_REPORT_HTML_SECTION_H
#define BE_REPORT_HTML_SECTION_H

#include "report/section.h"

/* One of many: its question, findings and one plot, with all else folded away. Its anchor is
 * #sINDEX. */
void be_page_section(FILE *out, const be_section *section, size_t index);

/* The only one, under the page's own heading. Every plot and its first `tables` are unfolded. */
void be_page_only_section(FILE *out, const be_section *section, size_t tables);

#endif
