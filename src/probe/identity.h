#ifndef BE_PROBE_IDENTITY_H
#define BE_PROBE_IDENTITY_H

#include "base/random.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* libc's open, read and close could cancel the calling thread, which these cannot. */
static inline long be_raw_open(const char *path) {
    return syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static inline size_t be_raw_read(long file, void *bytes, size_t count) {
    const long got = syscall(SYS_read, file, bytes, count);
    return got > 0 ? (size_t)got : 0;
}

static inline void be_raw_close(long file) {
    syscall(SYS_close, file);
}

/* The same for every copy of a program or a library, under any name; 0 if it cannot be read. The
 * start of such a file holds its layout and its build id. */
static inline uint64_t be_module_identity(const char *path) {
    uint64_t words[128] = {0}, identity = 0;
    const long file = be_raw_open(path);
    const size_t count = be_raw_read(file, words, sizeof words) / sizeof *words;
    be_raw_close(file);
    for (size_t i = 0; i < count; i++)
        identity = be_mix(identity + words[i]);
    return identity;
}

#endif
