/* The remedies that need no rebuild. Each is a change of some variables. */
#ifndef BE_AUDIT_REMEDIES_H
#define BE_AUDIT_REMEDIES_H

#include "subjects/command/runner.h"

/* Has one knob, whose values are the changes. At first that is only the command as it is. */
json_t *be_audit_space(void);

/* A run with other variables is stopped after this long. */
static inline double be_audit_patience_ns(double wall_ns) {
    return 1e9 + 3 * wall_ns;
}

/* Adds those that the audit's findings point to to the program's space, and races them. */
be_status be_try_remedies(be_runner *runner, const json_t *audit, be_error *error);

#endif
