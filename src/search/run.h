/* Following the search in one process: the only part of it that reads a clock or has effects. */
#ifndef BE_SEARCH_RUN_H
#define BE_SEARCH_RUN_H

#include "search/search.h"

typedef struct be_search_run {
    const be_search *search;
    const be_study *study; /* which grows as tasks are carried out */
    bool first;            /* no earlier process has worked on this question in this run */
    int64_t deadline_ns;
    double process_ns; /* what it took to get this process ready */
    /* These get the search's subject. */
    int64_t (*now_ns)(void *subject);
    be_status (*carry_out)(void *subject, const be_task *task, be_error *error);
    void (*foresee)(void *subject, double required_ns); /* optional */
} be_search_run;

/* *again says whether another process is wanted. */
be_status be_search_follow(const be_search_run *run, bool *again, be_error *error);

#endif
