#include "harness/process/orphans.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct process {
    char state;
    pid_t parent;
} process;

/* After the name, which is in brackets, come the state and the parent. */
static process look_up(pid_t pid) {
    char text[512] = "";
    FILE *file = fopen(be_textf("/proc/%d/stat", (int)pid).text, "re");
    if (!file)
        return (process){0};
    const char *end = fread(text, 1, sizeof text - 1, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    return end && strlen(end) > 4 ? (process){end[2], (pid_t)strtol(end + 4, NULL, 10)}
                                  : (process){0};
}

void be_adopt_orphans(void) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setsid();
}

void be_pause_with_parent(void) {
    while (look_up(getppid()).state == 'T')
        usleep(100000);
}

static bool is_orphan(pid_t pid) {
    return look_up(pid).parent == getpid() && getsid(pid) != getsid(0);
}

/* A child's number cannot pass to another process until it is reaped. */
static bool kill_children(void) {
    bool killed = false;
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && is_orphan(pid) && kill(pid, SIGKILL) == 0)
            killed |= TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0)) == pid;
    }
    if (all)
        closedir(all);
    return killed;
}

bool be_end_orphans(void) {
    int reaper = 0;
    bool found = false;
    prctl(PR_GET_CHILD_SUBREAPER, &reaper);
    for (pid_t ended; reaper && (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended == 0 && !kill_children())
            break;
        found |= ended == 0;
    }
    return found;
}
