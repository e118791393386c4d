/* Runs a command that may start a server, and keeps that server alive for as long as is wanted.
 *
 * The keeper is a process that adopts whatever the command leaves running, and reads its output. So
 * the server is no orphan of ours, and the end of a timed run leaves it alone. */
#ifndef BE_HARNESS_PROCESS_KEEPER_H
#define BE_HARNESS_PROCESS_KEEPER_H

#include "harness/process/child.h"

/* It starts as zeros. */
typedef struct be_keeper {
    pid_t pid; /* 0: nothing is being kept */
    int socket;
} be_keeper;

/* Returns as be_child_run does, once the command itself has ended. It sets only `hung` in it. */
be_status be_keeper_run(be_keeper *keeper, be_child *command, be_error *error);

/* Ends all that it keeps. So does the end of this process. */
void be_keeper_end(be_keeper *keeper);

#endif
