/* An experiment's two functions. They meet only in the records, whose names its records.h holds. */
#ifndef BE_EXPERIMENTS_ROLES_H
#define BE_EXPERIMENTS_ROLES_H

#include "records/results.h"

struct be_bench;
struct be_section;

/* Runs in each of the study's processes, which have not used CUDA, and ends by the bench's
 * deadline. It must hold the same races in the same order each time. */
typedef be_status be_measurer(struct be_bench *bench, be_error *error);

/* Reads the section's study, which may be incomplete, and never measures. */
typedef void be_presenter(struct be_section *section);

#endif
