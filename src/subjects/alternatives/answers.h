/* Whether the alternatives do the same job. */
#ifndef BE_SUBJECTS_ALTERNATIVES_ANSWERS_H
#define BE_SUBJECTS_ALTERNATIVES_ANSWERS_H

#include "subjects/alternatives/race.h"

/* After a task, has one more client compare the answers of those that are new at its size. `known`
 * says by number which had been measured there before. BE_WRONG if they differ. */
be_status be_check_answers(be_alternative_race *race, uint64_t size, const bool *known,
                           be_error *error);

/* The same for commands, by their output. */
be_status be_check_outputs(const be_alternative_race *race, uint64_t size, be_error *error);

#endif
