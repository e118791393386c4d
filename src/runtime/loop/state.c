#include "runtime/loop/state.h"

#include "base/file.h"
#include "base/random.h"
#include "runtime/forks.h"

#include <breakeven/loop.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define FORMAT "breakeven-loop-state 1 "

enum { MOST_ENTRIES = 256 };

typedef struct entry {
    uint64_t key;
    unsigned workers, reversed;
} entry;

/* It is not changed after the library has been loaded. */
static struct {
    be_path path; /* empty: nothing is kept */
    struct utsname machine;
    size_t count;
    entry entries[MOST_ENTRIES];
} state;

/* The function tells sites of one name apart. Where a program is loaded, its pages stay whole. */
uint64_t be_state_key(const char *name, be_pool_fn *fn, unsigned size_class) {
    uint64_t key = be_mix((uintptr_t)fn % 4096 << 8 | size_class);
    for (; *name; name++)
        key = be_mix(key + (unsigned char)*name);
    return key | 1;
}

static const entry *entry_for(uint64_t key) {
    for (const entry *known = state.entries; known < state.entries + state.count; known++)
        if (known->key == key && known->workers == be_loop_workers())
            return known;
    return NULL;
}

bool be_state_find(uint64_t key, unsigned *reversed) {
    const entry *found = entry_for(key);
    *reversed = found ? found->reversed : 0;
    return found != NULL;
}

static void read_entries(FILE *file) {
    for (char line[128]; state.count < MOST_ENTRIES && fgets(line, sizeof line, file);) {
        char *rest = line;
        uint64_t numbers[3];
        for (size_t i = 0; i < BE_COUNT(numbers); i++)
            numbers[i] = strtoull(rest, &rest, 10);
        if (*rest == '\n' && numbers[1])
            state.entries[state.count++] =
                (entry){numbers[0], (unsigned)numbers[1], (unsigned)numbers[2]};
    }
}

/* Returns whether it may be replaced. One that is something else, or of a later release, may not.
 */
static bool read_file(const char *path) {
    struct stat kind;
    if (stat(path, &kind) != 0)
        return true;
    FILE *file = S_ISREG(kind.st_mode) ? fopen(path, "re") : NULL;
    char line[256] = "";
    if (!file)
        return false;
    const bool ours = !fgets(line, sizeof line, file) ||
                      (*line && strncmp(line, FORMAT, BE_MIN(strlen(line), strlen(FORMAT))) == 0);
    if (strcmp(line, be_textf(FORMAT "%s\n", state.machine.nodename).text) == 0)
        read_entries(file);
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

static void write_entry(FILE *file, entry e) {
    fprintf(file, "%" PRIu64 " %u %u\n", e.key, e.workers, e.reversed);
}

/* The latest entry goes first, so the oldest drops out. Of several processes, the last to end
 * leaves its own file, whole. */
void be_state_save(uint64_t key, bool has_work, unsigned reversed) {
    const entry *old = entry_for(key);
    if (!*state.path.text || (old ? has_work && old->reversed == reversed : !has_work))
        return;
    be_draft draft;
    be_error unread;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (be_draft_open(&draft, state.path.text, &unread) == BE_OK) {
        fprintf(draft.stream, FORMAT "%s\n", state.machine.nodename);
        if (has_work)
            write_entry(draft.stream, (entry){key, be_loop_workers(), reversed});
        for (const entry *other = state.entries; other < state.entries + state.count; other++)
            if (other != old)
                write_entry(draft.stream, *other);
        be_draft_publish(&draft, &unread);
    }
    pthread_setcancelstate(cancel_state, NULL);
}
