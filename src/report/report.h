/* A whole results file, presented. */
#ifndef BE_REPORT_REPORT_H
#define BE_REPORT_REPORT_H

#include "report/section.h"

#define BE_ANSWERS_TITLE "From what size each beats serial code"

typedef struct be_report {
    const be_results *results;
    be_canvas canvas;
    be_section *sections; /* one for each study */
    be_section overview;  /* it has only the plot of all their answers */
    /* The first table, in brief and with intervals, and how to read each. Empty without sweeps. */
    json_t *brief_answers, *brief_notes, *answers, *answer_notes;
    size_t answered;   /* sections that are in it */
    json_t *notes;     /* on how to read it */
    json_t *warnings;  /* sentences about noise, binding and unfinished work */
    json_t *omissions; /* sentences about what was skipped, alike reasons taken together */
    json_t *failures;
} be_report;

#endif
