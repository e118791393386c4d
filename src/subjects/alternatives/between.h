/* Alternatives as a subject of the search. */
#ifndef BE_SUBJECTS_ALTERNATIVES_BETWEEN_H
#define BE_SUBJECTS_ALTERNATIVES_BETWEEN_H

#include "subjects/alternatives/race.h"

/* Like be_tune_program, it takes over the signals that end the process, and goes on from whatever
 * the journal's study holds. */
be_status be_race_alternatives(be_bench *bench, const be_alternatives *asked, be_error *error);

#endif
