/* Memory that is given back and asked for again. A large block counts if its line has had the same
 * addresses before, and the kernel has since taken the pages away. */
#include "probe/next.h"
#include "probe/sites.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_BYTES = 64 << 10 };

static bool is_resident(char *address) {
    const int program_errno = errno;
    unsigned char state = 1;
    mincore(address - (uintptr_t)address % (uintptr_t)getpagesize(), 1, &state);
    errno = program_errno;
    return state & 1;
}

static void *note_block(void *block, size_t bytes, const void *caller) {
    be_probe_site *site =
        block && block != MAP_FAILED && be_auditing() ? be_site_here(BE_PAGE_FAULTS, caller) : NULL;
    if (!site || !be_had_before(site, (uintptr_t)block, bytes) ||
        is_resident((char *)block + bytes / 2))
        return block;
    be_add(&site->calls, 1);
    be_add(&site->slow_bytes, bytes);
    be_set(&site->last, be_ticks());
    /* In case that the process is killed. */
    if (be_get(&site->calls) % 32 == 0)
        be_note_usage();
    return block;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name) */

#define ALLOCATE(name, size, parameters, ...)                                                      \
    BE_EXPORT void *name parameters {                                                              \
        return (size) < LEAST_BYTES ? BE_NEXT(name)(__VA_ARGS__)                                   \
                                    : note_block(BE_NEXT(name)(__VA_ARGS__), size, BE_CALLER);     \
    }

#define MAP(name, offset_type)                                                                     \
    ALLOCATE(name, (flags & MAP_ANONYMOUS) && (access & PROT_WRITE) ? bytes : 0,                   \
             (void *at, size_t bytes, int access, int flags, int file, offset_type offset), at,    \
             bytes, access, flags, file, offset)

ALLOCATE(malloc, bytes, (size_t bytes), bytes)
ALLOCATE(calloc, (count * bytes), (size_t count, size_t bytes), count, bytes)
ALLOCATE(realloc, bytes, (void *old, size_t bytes), old, bytes)
ALLOCATE(aligned_alloc, bytes, (size_t alignment, size_t bytes), alignment, bytes)
ALLOCATE(memalign, bytes, (size_t alignment, size_t bytes), alignment, bytes)
MAP(mmap, off_t)
MAP(mmap64, off64_t)

BE_EXPORT int posix_memalign(void **block, size_t alignment, size_t bytes) {
    const int failure = BE_NEXT(posix_memalign)(block, alignment, bytes);
    if (!failure && bytes >= LEAST_BYTES)
        note_block(*block, bytes, BE_CALLER);
    return failure;
}

/* NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name) */
