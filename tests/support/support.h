/* What the unit tests share. */
#ifndef BE_TESTS_SUPPORT_H
#define BE_TESTS_SUPPORT_H

#include "base/random.h"
#include "subjects/workload/solo.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The latest failure. */
extern be_error error;

#define assert_ok(call) check_status((call), BE_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words)                                                          \
    check_status((call), (status), (words), __FILE__, __LINE__)
#define assert_near(found, expected, tolerance)                                                    \
    check_near((found), (expected), (tolerance), __FILE__, __LINE__)

void check_status(be_status found, be_status expected, const char *words, const char *file,
                  int line);
void check_near(double found, double expected, double tolerance, const char *file, int line);

/* A group's state is a be_rig on this machine, without a GPU. */
int rig_set_up(void **state);
int rig_tear_down(void **state);

/* be_solo_open, for a config that names only the settings that matter. */
be_status solve(be_solo *result, be_rig *rig, const be_problem *problem, uint64_t size,
                be_config config);

/* Fails the test unless the config gives a verified answer at each awkward size. */
void solve_awkward_sizes(be_rig *rig, const be_problem *problem, be_config config);

/* Has the workload read these bytes as a file of this name. Free the input in any case. */
be_status load_text(const be_workload *workload, const char *name, const char *bytes, size_t count,
                    be_input *input);
void assert_refused(const be_workload *workload, const char *name, const char *bytes, size_t count,
                    const char *words);
void free_input(be_input *input);

/* A new empty folder that is removed when the program ends. */
be_path scratch_folder(void);
void write_file(const char *folder, const char *name, const char *text);

double random_normal(be_random *random);

#endif
