#include "subjects/alternatives/python.h"

#include "base/embed.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

BE_EMBED(be_between_py, "src/subjects/alternatives/between.py");
extern const char be_between_py[];

be_status be_python_client(be_text *path, be_error *error) {
    const int file = memfd_create("between.py", MFD_CLOEXEC);
    if (dprintf(file, "%s", be_between_py) < 0)
        return BE_FAIL(error, BE_FAILED, "cannot write Python's client: %s", strerror(errno));
    *path = be_textf("/proc/%d/fd/%d", (int)getpid(), file);
    return BE_OK;
}
