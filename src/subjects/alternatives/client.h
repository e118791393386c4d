/* A process that serves the protocol of docs/protocol.md. */
#ifndef BE_SUBJECTS_ALTERNATIVES_CLIENT_H
#define BE_SUBJECTS_ALTERNATIVES_CLIENT_H

#include "harness/process/child.h"
#include "subjects/command/template.h"

/* It starts as zeros. It runs while child.pid is not 0. */
typedef struct be_client {
    be_child child;
    int socket;
    size_t held; /* bytes that have come, and belong to a later line */
    char buffer[2048];
} be_client;

/* Call these around all use of clients. A signal that ends this process is held back meanwhile, so
 * that the clients' own children can be ended first. */
void be_clients_begin(void);
void be_clients_end(void);

/* Starts the program and waits until it is ready. `names` may be NULL, or is an array that gets the
 * names of its alternatives. */
be_status be_client_start(be_client *client, const be_program *program, const be_setting *setting,
                          json_t *names, be_error *error);

/* Sends a request, and gives the reply. After any failure the client has ended. */
be_status be_client_ask(be_client *client, const char *request, double timeout_ns, be_path *reply,
                        be_error *error);

/* While it is paused, none of its threads or children runs. */
void be_client_pause(be_client *client);
void be_client_resume(const be_client *client);

void be_client_stop(be_client *client);

#endif
