#include "tests/fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t count);
size_t LLVMFuzzerCustomMutator(char *bytes, size_t count, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(char *bytes, size_t count, size_t room);

/* Changing bytes seldom leaves valid JSON, so half the time a whole value is swapped instead. */
size_t LLVMFuzzerCustomMutator(char *bytes, size_t count, size_t room, unsigned seed) {
    static const char *const values[] = {"0",
                                         "1",
                                         "2",
                                         "-1",
                                         "127",
                                         "32767",
                                         "1e-6",
                                         "1e15",
                                         "1e308",
                                         "-1e308",
                                         "1000000000000000",
                                         "9223372036854775807",
                                         "null",
                                         "true",
                                         "\"\"",
                                         "[]",
                                         "{}",
                                         "\"gpu\"",
                                         "\"confirm\"",
                                         "\"sweep\""};
    size_t begin = count ? (size_t)rand_r(&seed) % count : 0;
    while (begin < count && !strchr(":[,", bytes[begin++]))
        continue;
    size_t end = begin;
    while (end < count && !strchr(",[]{}:", bytes[end]))
        end++;
    const char *value = values[(size_t)rand_r(&seed) % (sizeof values / sizeof *values)];
    const size_t length = strlen(value);
    if (rand_r(&seed) % 2 || end == begin || end == count || count + length > room)
        return LLVMFuzzerMutate(bytes, count, room);
    memmove(bytes + begin + length, bytes + end, count - end);
    mempcpy(bytes + begin, value, length);
    return count - (end - begin) + length;
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t count) {
    const char *name = getenv("FUZZ_TARGET");
    for (const fuzz_target *target = fuzz_targets; name && target->name; target++) {
        if (strcmp(target->name, name) == 0) {
            target->accepts(bytes, count);
            return 0;
        }
    }
    abort();
}
