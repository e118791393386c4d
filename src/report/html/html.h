#ifndef BE_REPORT_HTML_HTML_H
#define BE_REPORT_HTML_HTML_H

#include "report/html/page.h"
#include "report/report.h"

/* Writes a run's page into the report's folder: the answers first, then a section for each study.
 */
be_status be_write_html(const be_report *report, be_error *error);

#endif
