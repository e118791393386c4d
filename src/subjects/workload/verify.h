/* Checking a dataset's answer, off the clock. */
#ifndef BE_SUBJECTS_WORKLOAD_VERIFY_H
#define BE_SUBJECTS_WORKLOAD_VERIFY_H

#include "subjects/workload/dataset.h"

/* Spoils everything on the host that a run must write, so that no earlier answer can pass, and
 * restores what it updates in place. A
 * workload without a check first gets its serial reference here, which can fail. */
be_status be_dataset_poison(be_dataset *data, be_error *error);

/* Judges what a run has written since be_dataset_poison: BE_OK or BE_WRONG. */
be_status be_dataset_verify(be_dataset *data, be_error *error);

#endif
