/* Messages and JSON. Users' text may be in them, so no control character is printed as it is. */
#ifndef BE_CLI_SAY_H
#define BE_CLI_SAY_H

#include "base/json.h"

/* A line on stderr, after "breakeven: ". */
void cli_say(const char *format, ...) BE_PRINTF(1);

/* Prints it to stdout, and takes over its reference. */
be_status cli_print_json(json_t *json, be_error *error);

#endif
