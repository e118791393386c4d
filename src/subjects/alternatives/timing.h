/* Samples from clients. Each alternative has a process of its own, which is stopped while another
 * is timed. */
#ifndef BE_SUBJECTS_ALTERNATIVES_TIMING_H
#define BE_SUBJECTS_ALTERNATIVES_TIMING_H

#include "subjects/alternatives/race.h"

/* Times the task's alternatives in shuffled rounds, and records their samples or their failures. */
be_status be_time_clients(be_alternative_race *race, const be_task *task, be_error *error);

/* Ends the processes, to be started anew, once they have worked for long enough to pay for that. */
void be_renew_clients(be_alternative_race *race);

void be_stop_clients(be_alternative_race *race);

#endif
