#include "runtime/loop/report.h"

#include "base/text.h"

#include <math.h>

void be_loop_report_add(be_loop_report *report, uint64_t count, unsigned threads, double saved_ns) {
    report->saved_ns += saved_ns;
    if (threads == 1) {
        report->serial_to = count;
        report->parallel_from = 0;
    } else {
        report->parallel_from = report->parallel_from ? report->parallel_from : count;
        report->parallel_to = count;
        report->threads = threads;
    }
}

static be_text break_even_text(const be_loop_report *report) {
    const be_text low = be_format_count((double)report->serial_to),
                  high = be_format_count((double)report->parallel_from),
                  largest = be_format_count((double)report->parallel_to);
    if (!report->parallel_from)
        return report->threads ? be_textf("no break-even: serial at %s items, but %u threads at %s",
                                          low.text, report->threads, largest.text)
                               : be_textf("no break-even up to %s items: serial", low.text);
    const be_text where = report->serial_to ? be_textf("between %s and %s", low.text, high.text)
                                            : be_textf("below %s", high.text);
    return be_textf("break-even %s items, %u threads at %s", where.text, report->threads,
                    largest.text);
}

void be_loop_report_print(const be_loop_report *report) {
    fprintf(stderr, "breakeven: %s: %llu call%s; %s; %s about %s against serial\n", report->name,
            (unsigned long long)report->calls, report->calls == 1 ? "" : "s",
            break_even_text(report).text, report->saved_ns < 0 ? "lost" : "saved",
            be_format_ns(fabs(report->saved_ns)).text);
}
