#ifndef BE_REPORT_HTML_H
#define BE_REPORT_HTML_H

#include "report/report.h"

#define BE_REPORT_FILE "report.html"

/* Writes one self-contained page into the report's folder, with the plots inside it. */
be_status be_write_html(const be_report *report, be_error *error);

#endif
