/* A run's measurements in other tools' formats. */
#ifndef BE_REPORT_EXPORT_EXPORTS_H
#define BE_REPORT_EXPORT_EXPORTS_H

#include "records/results.h"

/* One cell. A spreadsheet would run text that starts like a formula, even inside quotes, so that
 * gets a leading apostrophe. */
void be_write_csv_text(FILE *out, const char *text);

/* A row for each measurement, or for each of its samples. */
void be_write_csv(const be_results *results, bool samples, FILE *out);

/* Google Benchmark's JSON: equally many repetitions of every measurement, and their aggregates. */
be_status be_write_gbench(const be_results *results, FILE *out, be_error *error);

/* The rule of a `between` study, as a C header or a Python module. */
be_status be_write_rule_c(const be_results *results, const be_study *study, FILE *out,
                          be_error *error);
be_status be_write_rule_python(const be_results *results, const be_study *study, FILE *out,
                               be_error *error);

#endif
