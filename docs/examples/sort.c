/* From how many integers is qsort faster than an insertion sort?
 *
 *     cc -O2 sort.c -o sort $(pkg-config --cflags --libs breakeven)
 *     breakeven between --sizes 10:1M -- ./sort */
#include <breakeven/between.h>

#include <stdlib.h>

typedef struct list {
    size_t count;
    int32_t items[];
} list;

static void *make(const uint64_t *size, uint64_t seed) {
    list *data = malloc(sizeof *data + size[0] * sizeof *data->items);
    if (!data)
        return NULL;
    data->count = size[0];
    for (size_t i = 0; i < data->count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        data->items[i] = (int32_t)(seed >> 33);
    }
    return data;
}

static void insertion(void *context) {
    list *data = context;
    for (size_t i = 1; i < data->count; i++) {
        const int32_t item = data->items[i];
        size_t at = i;
        for (; at > 0 && data->items[at - 1] > item; at--)
            data->items[at] = data->items[at - 1];
        data->items[at] = item;
    }
}

static int ascending(const void *left, const void *right) {
    const int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static void library(void *context) {
    list *data = context;
    qsort(data->items, data->count, sizeof *data->items, ascending);
}

static be_answer answer(void *context) {
    const list *data = context;
    return (be_answer){data->items, data->count, BE_ANSWER_INT32};
}

int main(void) {
    static const be_alternative ways[] = {{"insertion", insertion}, {"qsort", library}, {0}};
    be_between_options options = BE_BETWEEN_OPTIONS_INIT;
    options.setup = make, options.teardown = free, options.answer = answer;
    return be_between(ways, &options);
}
