/* Where an unmodified program loses its time. */
#ifndef BE_AUDIT_AUDIT_H
#define BE_AUDIT_AUDIT_H

#include "subjects/command/program.h"

/* The program's space is that of be_audit_space. With `tries`, remedies are then raced. */
be_status be_audit_program(be_bench *bench, const be_program *program, bool tries, be_error *error);

#endif
