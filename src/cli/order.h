/* What a command tells the processes that measure for it, beside what the harness does. */
#ifndef BE_CLI_ORDER_H
#define BE_CLI_ORDER_H

#include "cli/progress.h"
#include "harness/process/order.h"

#include <sys/types.h>

/* --input, kept open so that every process can load it again. */
typedef struct cli_source {
    int file; /* 0: none */
    off_t start;
} cli_source;

typedef struct cli_order {
    be_order harness;
    be_text name, kind;
    be_path subject;      /* the operand that names it, if any */
    be_text build;        /* of that, if it is a plug-in */
    be_path alternatives; /* the names that a client has given, as a JSON array */
    uint64_t seed;
    unsigned callers;
    cli_source source;
    cli_progress progress;
} cli_order;

#endif
