/* A rule of `between` as people and programs read it. */
#ifndef BE_REPORT_RULE_TEXT_H
#define BE_REPORT_RULE_TEXT_H

#include "stats/rule.h"

/* "m*n", in a form that C and Python read too. */
be_text be_product_text(const be_clause *clause, const char *const names[2]);

/* "blas if m*n >= 14k, else loop" */
be_path be_rule_text(const be_study *study, const be_rule *rule);

#endif
