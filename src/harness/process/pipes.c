#include "harness/process/pipes.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

/* So that a command with much to say seldom waits for its reader. */
enum { PIPE_BYTES = 1 << 20 };

be_status be_pipes_open(be_pipes *pipes, be_error *error) {
    memset(pipes->ends, -1, sizeof pipes->ends);
    for (int i = 0; i < BE_PIPES; i++) {
        pipes->tails[i] = (be_text){""};
        if (pipe2(pipes->ends[i], O_CLOEXEC) != 0) {
            const int cause = errno;
            be_pipes_close(pipes, 0), be_pipes_close(pipes, 1);
            return BE_FAIL(error, BE_FAILED, "cannot make a pipe: %s", strerror(cause));
        }
        fcntl(pipes->ends[i][0], F_SETPIPE_SZ, PIPE_BYTES);
    }
    return BE_OK;
}

static void close_end(int *end) {
    if (*end >= 0)
        close(*end);
    *end = -1;
}

void be_pipes_close(be_pipes *pipes, int end) {
    for (int i = 0; i < BE_PIPES; i++)
        close_end(&pipes->ends[i][end]);
}

/* Control characters would command the terminal that shows it. */
static void keep_tail(be_text *tail, const char *bytes, size_t count) {
    const size_t room = sizeof tail->text - 1, added = BE_MIN(count, room),
                 had = strlen(tail->text), kept = BE_MIN(had, room - added);
    memmove(tail->text, tail->text + had - kept, kept);
    for (size_t i = 0; i < added; i++) {
        const char byte = bytes[count - added + i];
        tail->text[kept + i] = (char)((unsigned char)byte < ' ' && byte != '\n' ? ' ' : byte);
    }
    tail->text[kept + added] = '\0';
}

bool be_pipes_read(be_pipes *pipes, int other, int64_t timeout_ns) {
    struct pollfd files[] = {{pipes->ends[BE_STDOUT][0], POLLIN, 0},
                             {pipes->ends[BE_STDERR][0], POLLIN, 0},
                             {other, POLLIN, 0}};
    ppoll(files, BE_COUNT(files),
          &(struct timespec){timeout_ns / 1000000000, timeout_ns % 1000000000}, NULL);
    bool came = false;
    for (int i = 0; i < BE_PIPES; i++) {
        if (!files[i].revents)
            continue;
        char bytes[1 << 16];
        const ssize_t count = TEMP_FAILURE_RETRY(read(files[i].fd, bytes, sizeof bytes));
        if (count <= 0) {
            close_end(&pipes->ends[i][0]);
            continue;
        }
        came = true;
        keep_tail(&pipes->tails[i], bytes, (size_t)count);
        if (pipes->hear)
            pipes->hear(pipes->listener, i, bytes, (size_t)count);
    }
    return came;
}

be_text be_pipes_said(const be_pipes *pipes, int pipe, bool whole) {
    be_text tail = pipes->tails[pipe];
    for (size_t end = strlen(tail.text); end > 0 && strchr("\n ", tail.text[end - 1]);)
        tail.text[--end] = '\0';
    for (char *at; whole && (at = strchr(tail.text, '\n'));)
        *at = '|';
    const char *start = strrchr(tail.text, '\n') ? strrchr(tail.text, '\n') + 1 : tail.text;
    while (((unsigned char)*start & 0xc0) == 0x80)
        start++;
    return be_textf("%s", start);
}
