/* How many callers, and with what config each: for the most calls a second, and for the quickest
 * call. */
#ifndef BE_REPORT_SECTIONS_CALLERS_H
#define BE_REPORT_SECTIONS_CALLERS_H
#include "report/section.h"
#include "stats/advice.h"

/* The config to use for one size and count of callers. */
typedef struct be_best {
    uint64_t size;
    unsigned callers;
    const be_config *config;
    double call_ns, p99_ns, calls_per_s;
} be_best;

be_best be_best_of_option(const be_tuning *tuning, uint64_t size, const be_option *option);
json_t *be_best_to_json(const be_best *best);

/* Both append to a list of those. The tuning may be NULL. */
void be_bests_of_study(const be_study *study, json_t *bests);
void be_bests_of_tuning(const be_tuning *tuning, json_t *bests);

/* "throughput" and "latency"; ends with NULL. */
extern const char *const be_aims[];

/* A new object with one of the bests at this size under each aim. Of two that tie, the earlier is
 * taken. */
json_t *be_choose_callers(const json_t *bests, uint64_t size);

be_text be_callers_text(unsigned callers); /* "4 callers" */
be_text
be_best_text(const json_t *best); /* "4 callers, pool of 4: 80k calls/s, 50 µs each, p99 61 µs" */

/* Returns the choices at each size, in a new list. */
json_t *be_tabulate_bests(be_section *section, const json_t *bests);

/* A study whose fact "bests" holds them. */
void be_present_callers(be_section *section);

#endif
