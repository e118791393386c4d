/* What the probe adds to a region's call: empty regions through it and past it, in
 * turns. It runs with the probe preloaded, on a team of one, whose calls vary least. */
#include "base/base.h"
#include "base/clock.h"
#include "base/median.h"

#include <dlfcn.h>
#include <stdio.h>

enum { ROUNDS = 2001, CALLS = 100 };

typedef void gcc_entry(void (*body)(void *), void *data, unsigned threads, unsigned flags);
typedef void clang_entry(const void *where, int32_t count, void (*body)(void *), ...);

static void gcc_body(void *data) {
    (void)data;
}

static void clang_body(void *thread) {
    (void)thread;
}

static double call_ns(void *entry, bool gcc) {
    static const struct {
        int32_t reserved[4];
        const char *source;
    } where = {{0, 2}, ";probe.c;main;1;1;;"};
    gcc_entry *gcc_way;
    clang_entry *clang_way;
    *(void **)&gcc_way = *(void **)&clang_way = entry;
    const int64_t start_ns = be_now_ns();
    for (int i = 0; i < CALLS; i++) {
        if (gcc)
            gcc_way(gcc_body, NULL, 0, 0);
        else
            clang_way(&where, 1, clang_body, &i);
    }
    return be_since_ns(start_ns) / CALLS;
}

int main(void) {
    static const char *const runtimes[][2] = {{"libgomp.so.1", "GOMP_parallel"},
                                              {"libomp.so.5", "__kmpc_fork_call"}};
    for (size_t i = 0; i < BE_COUNT(runtimes); i++) {
        void *library = dlopen(runtimes[i][0], RTLD_NOW | RTLD_GLOBAL);
        if (!library) {
            printf("%s: not installed\n", runtimes[i][0]);
            continue;
        }
        void *past = dlsym(library, runtimes[i][1]), *through = dlsym(RTLD_DEFAULT, runtimes[i][1]);
        static double plain_ns[ROUNDS], added_ns[ROUNDS];
        for (size_t round = 0; round < ROUNDS; round++) {
            plain_ns[round] = call_ns(past, i == 0);
            added_ns[round] = call_ns(through, i == 0) - plain_ns[round];
        }
        printf("%s: an empty region takes %.0f ns, and the probe adds %.0f ns (target: 100)\n",
               runtimes[i][0], be_middle(plain_ns, ROUNDS), be_middle(added_ns, ROUNDS));
    }
    return 0;
}
