#include "runtime/loop/state.h"

#include "base/file.h"
#include "base/random.h"
#include "runtime/forks.h"

#include <breakeven/loop.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define FORMAT "breakeven-loop-state 1 "

enum { MOST_LESSONS = 4096 };

typedef struct entry {
    uint64_t key;
    be_lesson lesson;
} entry;

static struct {
    be_path path; /* empty: nothing is kept */
    struct utsname machine;
    unsigned workers; /* that the lessons were learnt with */
    bool changed;
    size_t count;
    entry entries[MOST_LESSONS];
} state;

/* The function tells sites of one name apart. Where a program is loaded, its pages stay whole. */
uint64_t be_state_key(const char *name, be_pool_fn *fn, unsigned size_class) {
    uint64_t key = be_mix((uintptr_t)fn % 4096 << 8 | size_class);
    for (; *name; name++)
        key = be_mix(key + (unsigned char)*name);
    return key;
}

/* Its entry, or else a new one, which takes an old one's place if there is no room. */
static entry *entry_for(uint64_t key) {
    for (entry *known = state.entries; known < state.entries + state.count; known++)
        if (known->key == key)
            return known;
    return &state.entries[state.count < MOST_LESSONS ? state.count : key % MOST_LESSONS];
}

static void put(entry *place, entry new) {
    state.count += place == state.entries + state.count;
    *place = new;
}

/* Lessons from another count of CPUs do not hold. Counting takes the lists' lock. */
static void match_workers(void) {
    const unsigned workers = be_loop_workers();
    be_lists_lock();
    state.count = state.workers == workers ? state.count : 0;
    state.workers = workers;
    be_lists_unlock();
}

be_lesson be_state_find(uint64_t key) {
    if (!*state.path.text)
        return (be_lesson){0};
    match_workers();
    be_lists_lock();
    const entry found = *entry_for(key);
    be_lists_unlock();
    return found.key == key ? found.lesson : (be_lesson){0};
}

/* Writing the file waits for the disk, so times that differ only by noise are no change. */
void be_state_keep(uint64_t key, be_lesson lesson) {
    entry *place = *state.path.text && lesson.threads ? entry_for(key) : NULL;
    if (!place || (place->key == key && place->lesson.threads == lesson.threads &&
                   lesson.call_ns < 3 * place->lesson.call_ns + 100))
        return;
    put(place, (entry){key, lesson});
    state.changed = true;
}

static void read_lessons(FILE *file) {
    for (char line[128]; fgets(line, sizeof line, file);) {
        char *rest = line;
        uint64_t numbers[5];
        for (size_t i = 0; i < BE_COUNT(numbers); i++)
            numbers[i] = strtoull(rest, &rest, 10);
        if (*rest == '\n' && numbers[1] && numbers[1] <= BE_POOL_MAX_THREADS && numbers[2])
            put(entry_for(numbers[0]), (entry){numbers[0],
                                               {(unsigned)numbers[1], numbers[2],
                                                (double)numbers[3], (double)numbers[4]}});
    }
}

/* Returns whether it may be replaced. One that is something else, or of a later release, may not.
 */
static bool read_file(const char *path) {
    struct stat kind;
    if (stat(path, &kind) != 0)
        return true;
    FILE *file = S_ISREG(kind.st_mode) ? fopen(path, "re") : NULL;
    char line[256] = "", *machine;
    if (!file)
        return false;
    const bool ours = !fgets(line, sizeof line, file) ||
                      strncmp(line, FORMAT, BE_MIN(strlen(line), strlen(FORMAT))) == 0;
    state.workers = (unsigned)strtoul(line + strlen(FORMAT), &machine, 10);
    if (ours && strcmp(machine, be_textf(" %s\n", state.machine.nodename).text) == 0)
        read_lessons(file);
    fclose(file);
    return ours;
}

/* Now, since the first call of a loop may come where no file can be read. */
__attribute__((constructor(BE_USERS_OF_FORKS_PRIORITY))) static void load(void) {
    const char *name = secure_getenv("BREAKEVEN_STATE");
    be_path folder = {""};
    if (name && *name && uname(&state.machine) == 0 && read_file(name) &&
        (*name == '/' || getcwd(folder.text, sizeof folder.text)))
        state.path = be_pathf("%s/%s", folder.text, name + (*name == '/'));
}

static uint64_t whole(double ns) {
    return (uint64_t)fmin(ns, 1e18);
}

/* Of several processes, the last to end leaves its own file, whole. */
void be_state_save(void) {
    be_draft draft;
    be_error unread;
    if (!state.changed || be_draft_open(&draft, state.path.text, &unread) != BE_OK)
        return;
    fprintf(draft.stream, FORMAT "%u %s\n", state.workers, state.machine.nodename);
    for (const entry *e = state.entries; e < state.entries + state.count; e++)
        fprintf(draft.stream, "%" PRIu64 " %u %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", e->key,
                e->lesson.threads, e->lesson.count, whole(e->lesson.work_ns),
                whole(e->lesson.call_ns));
    be_draft_publish(&draft, &unread);
}
