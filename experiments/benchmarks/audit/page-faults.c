/* A large temporary in every step, against one that is kept. */
#include "work.h"

enum { COUNT = 5 << 20 };

int main(void) {
    uint64_t sum = 0, *values = NULL;
    for (uint64_t step = 0; step < 30; step++) {
        if (!values && !(values = malloc(COUNT * sizeof *values))) /* planted */
            return 1;
        for (uint64_t i = 0; i < COUNT; i++)
            values[i] = work(i + step, 1);
        for (uint64_t i = 0; i < COUNT; i += 7)
            sum += values[i];
        if (!MENDED)
            free(values), values = NULL;
    }
    free(values);
    return print(sum);
}
