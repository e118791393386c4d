/* Runs on different hardware. Equal thread counts mean little there, so each machine is stood for
 * by its best. */
#ifndef BE_COMPARE_MACHINES_H
#define BE_COMPARE_MACHINES_H

#include "compare/comparison.h"
#include "stats/judgement.h"

typedef struct be_machines {
    size_t count;
    be_results results[BE_MAX_SIDES];
} be_machines;

/* One pattern of one sweep, on each machine. */
typedef struct be_match {
    const char *name;
    be_text title;                         /* the same, but it says warm too */
    const be_study *studies[BE_MAX_SIDES]; /* NULL where it was not run */
    uint64_t size;                         /* the largest that all of those have; 0 if none */
    const be_measurement *best[BE_MAX_SIDES], *serial[BE_MAX_SIDES]; /* at that size */
} be_match;

/* Every sweep that any of them ran, with its fresh pattern first. False past the last. */
bool be_match_at(const be_machines *all, size_t index, be_match *match);

/* False if an option gave one of the runs other work than the first. */
bool be_did_same_work(const be_comparison *all);

/* The fastest way of running on data in host memory. NULL unless every executor was raced at that
 * size. */
const be_measurement *be_best_at(const be_study *study, uint64_t size);

/* Of whole cycles, as the run's own report has it. */
be_interval be_match_time(const be_study *study, const be_measurement *m);

/* Of the machines that have one of `each`: the fastest, and in `lead` how many times as long the
 * next takes. That is 0 if there is no other, and 1 if it is not clearly slower. */
size_t be_fastest_machine(const be_match *match, const be_measurement *const *each, double *lead);

#endif
