/* The grades of a class, as a page and as a CSV file. */
#ifndef BE_REPORT_HTML_GRADES_H
#define BE_REPORT_HTML_GRADES_H

#include "base/json.h"

#include <breakeven/error.h>

#define BE_GRADES_FILE "grades.csv"

/* All take what be_grades_to_json gives. */
be_status be_write_grades(const json_t *grades, const char *folder, be_error *error);

/* Rows of cells: one for each hand-in, and one for each check of a hand-in. */
json_t *be_class_rows(const json_t *grades);
json_t *be_hand_in_rows(const json_t *hand_in);

#endif
