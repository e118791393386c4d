#include "subjects/alternatives/client.h"

#include "base/clock.h"
#include "harness/process/orphans.h"
#include "runtime/between/protocol.h"
#include "subjects/command/variables.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* For a client to end by itself, and between looks at whether it has died. */
static const int64_t grace_ns = 1000000000, look_ns = 20000000;

void be_clients_begin(void) {
    const sigset_t endings = be_ending_signals();
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
}

void be_clients_end(void) {
    be_end_orphans();
    const sigset_t endings = be_ending_signals();
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
}

static void heed_signals(const be_client *client) {
    sigset_t pending;
    const sigset_t endings = be_ending_signals();
    sigpending(&pending);
    sigandset(&pending, &pending, &endings);
    if (sigisemptyset(&pending))
        return;
    kill(-client->child.pid, SIGKILL);
    be_clients_end();
}

typedef struct entry {
    const be_setting *setting;
    int socket;
} entry;

/* If memory runs out, the kernel is to end this process and no other.
 *
 * glibc keeps more freed memory once it has seen a large block. One size's time would then depend
 * on which sizes came before it, so the limits start where they would end up. */
static be_status enter_client(void *context, void *reply, be_error *error) {
    (void)reply;
    const entry *e = context;
    const sigset_t endings = be_ending_signals();
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    (void)!write(score, "1000", 4);
    setenv("MALLOC_MMAP_THRESHOLD_", "33554432", 0);
    setenv("MALLOC_TRIM_THRESHOLD_", "67108864", 0);
    setenv(BE_BETWEEN_VARIABLE, be_textf("%d", dup(e->socket)).text, 1);
    return be_set_variables(e->setting, error);
}

static bool has_exited(const be_client *client) {
    siginfo_t how = {0};
    return waitid(P_PID, (id_t)client->child.pid, &how, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           how.si_pid;
}

/* Gives it so long to exit, and then ends its whole group. Returns how it ended. */
static be_status finish(be_client *client, int64_t wait_ns, be_error *error) {
    const pid_t group = client->child.pid;
    shutdown(client->socket, SHUT_RDWR);
    close(client->socket);
    for (const int64_t start_ns = be_now_ns();
         !has_exited(client) && be_now_ns() - start_ns < wait_ns;)
        be_pipes_read(&client->child.pipes, -1, 200000);
    kill(-group, SIGKILL);
    const be_status status = be_child_finish(&client->child, error);
    be_pipes_close(&client->child.pipes, 0);
    while (waitpid(-group, NULL, 0) > 0)
        continue;
    return status;
}

void be_client_stop(be_client *client) {
    if (!client->child.pid)
        return;
    be_client_resume(client);
    finish(client, grace_ns, &(be_error){""});
}

static be_status receive(be_client *client, double timeout_ns, be_error *error) {
    for (const int64_t start_ns = be_now_ns(); !memchr(client->buffer, '\n', client->held);) {
        heed_signals(client);
        const bool exited = has_exited(client);
        const ssize_t count = recv(client->socket, client->buffer + client->held,
                                   sizeof client->buffer - client->held, MSG_DONTWAIT);
        if (count > 0 && (client->held += (size_t)count) == sizeof client->buffer)
            client->buffer[client->held - 1] = '\n';
        if (count > 0)
            continue;
        if (count == 0 || errno != EAGAIN || exited)
            return finish(client, grace_ns, error) == BE_OK
                       ? BE_FAIL(error, BE_FAILED,
                                 "it ended without an answer. A program after -- must call "
                                 "be_between()")
                       : BE_FAILED;
        if (be_since_ns(start_ns) > timeout_ns) {
            finish(client, 0, error);
            return BE_FAIL(
                error, BE_FAILED,
                "it did not answer within %s, and was stopped; --timeout sets this limit",
                be_format_ns(timeout_ns).text);
        }
        be_pipes_read(&client->child.pipes, client->socket, look_ns);
    }
    return BE_OK;
}

static be_status read_line(be_client *client, double timeout_ns, be_path *line, be_error *error) {
    BE_TRY(receive(client, timeout_ns, error));
    const size_t length =
        (size_t)((char *)memchr(client->buffer, '\n', client->held) - client->buffer);
    *line = be_pathf("%.*s", (int)length, client->buffer);
    memmove(client->buffer, client->buffer + length + 1, client->held -= length + 1);
    if (strncmp(line->text, "failed ", 7) != 0)
        return BE_OK;
    be_client_stop(client);
    return BE_FAIL(error, BE_FAILED, "%.900s", line->text + 7);
}

static be_status greet(be_client *client, double timeout_ns, json_t *names, be_error *error) {
    be_path line;
    BE_TRY(read_line(client, timeout_ns, &line, error));
    if (strcmp(line.text, BE_BETWEEN_GREETING) != 0) {
        be_client_stop(client);
        return BE_FAIL(error, BE_FAILED,
                       "it says '%.60s', and this release speaks '" BE_BETWEEN_GREETING "'",
                       line.text);
    }
    static const char naming[] = "alternative ";
    do {
        BE_TRY(read_line(client, timeout_ns, &line, error));
        if (names && strncmp(line.text, naming, strlen(naming)) == 0)
            json_array_append_new(names, be_json_text(line.text + strlen(naming)));
    } while (strcmp(line.text, "ready") != 0);
    return BE_OK;
}

be_status be_client_start(be_client *client, const be_program *program, const be_setting *setting,
                          json_t *names, be_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return BE_FAIL(error, BE_FAILED, "cannot make a socket: %s", strerror(errno));
    char **words = be_words_of(program, setting);
    *client = (be_client){.child = {.body = enter_client,
                                    .context = &(entry){setting, ends[1]},
                                    .command = words,
                                    .lingers = true},
                          .socket = ends[0]};
    const be_status status = words ? be_child_start(&client->child, error) : BE_NO_MEMORY(error);
    /* From here on, the words only say that it is a command. */
    client->child.command = program->words, client->child.context = NULL;
    be_words_free(words);
    close(ends[1]);
    if (status != BE_OK)
        close(ends[0]);
    return status == BE_OK ? greet(client, program->timeout_ns, names, error) : status;
}

be_status be_client_ask(be_client *client, const char *request, double timeout_ns, be_path *reply,
                        be_error *error) {
    const be_text line = be_textf("%s\n", request);
    send(client->socket, line.text, strlen(line.text), MSG_NOSIGNAL);
    return read_line(client, timeout_ns, reply, error);
}

void be_client_pause(be_client *client) {
    if (client->child.pid)
        be_child_suspend(&client->child);
}

void be_client_resume(const be_client *client) {
    if (client->child.pid)
        kill(-client->child.pid, SIGCONT);
}
