#include "probe/next.h"

#include <dlfcn.h>
#include <stddef.h>

be_function *be_next_functions[BE_NEXT_COUNT];

static void *no_memory(size_t count, size_t size) {
    (void)count, (void)size;
    return NULL;
}

#define NAME(name) #name,

void be_find_next_functions(void) {
    static const char *const names[] = {BE_NEXT_FUNCTIONS(NAME)};
    /* Before glibc 2.34 dlsym calls calloc, and copes if that fails. */
    if (!be_next_functions[BE_NEXT_calloc])
        be_next_functions[BE_NEXT_calloc] = (be_function *)no_memory;
    for (int i = 0; i < BE_NEXT_COUNT; i++) {
        Dl_info plain, current;
        void *found = dlsym(RTLD_NEXT, names[i]);
        /* For x86's condition variables, dlsym can give the version from before 2003. */
        void *newer = __builtin_strncmp(names[i], "pthread_cond_", 13) == 0
                          ? dlvsym(RTLD_NEXT, names[i], "GLIBC_2.3.2")
                          : NULL;
        if (newer && dladdr(found, &plain) && dladdr(newer, &current) &&
            plain.dli_fbase == current.dli_fbase)
            found = newer;
        *(void **)&be_next_functions[i] = found;
    }
    dlerror();
}
