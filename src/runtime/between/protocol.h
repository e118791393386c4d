/* What `breakeven between` and its clients agree on. docs/protocol.md describes the lines. */
#ifndef BE_RUNTIME_BETWEEN_PROTOCOL_H
#define BE_RUNTIME_BETWEEN_PROTOCOL_H

/* Holds the number of the client's socket. */
#define BE_BETWEEN_VARIABLE "BREAKEVEN_BETWEEN"

#define BE_BETWEEN_GREETING "breakeven-between 1"

enum { BE_LARGEST_BATCH = 256 };

#endif
