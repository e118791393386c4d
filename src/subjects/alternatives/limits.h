/* The sizes at which an alternative drops out: it has failed, or it would take too long. */
#ifndef BE_SUBJECTS_ALTERNATIVES_LIMITS_H
#define BE_SUBJECTS_ALTERNATIVES_LIMITS_H

#include "subjects/alternatives/race.h"

/* After a task, records those that have failed in it. They are not run at larger sizes. */
be_status be_note_drop_outs(be_alternative_race *race, const be_task *task, be_error *error);

/* Sets the race's limits from the records. */
void be_set_limits(be_alternative_race *race);

/* At the end of a slice, notes the sizes that were left out, and why. */
be_status be_note_left_out(be_alternative_race *race, be_error *error);

#endif
