/* One line of BREAKEVEN_REPORT. */
#ifndef BE_RUNTIME_LOOP_REPORT_H
#define BE_RUNTIME_LOOP_REPORT_H

#include "base/base.h"

typedef struct be_loop_report {
    const char *name;
    uint64_t calls, serial_to, parallel_from, parallel_to;
    unsigned threads;
    double saved_ns;
} be_loop_report;

/* For each of a site's classes, from the smallest. */
void be_loop_report_add(be_loop_report *report, uint64_t count, unsigned threads, double saved_ns);

void be_loop_report_print(const be_loop_report *report);

#endif
