/* The loop around a record's parser, inlined into each instruction set's file. */
#ifndef BE_KERNELS_ATOI_CPU_H
#define BE_KERNELS_ATOI_CPU_H

#include "kernels/atoi/atoi.h"

/* Reads up to 15 digits with no branch on their number, which is what a CPU cannot predict. Returns
 * how many there are, or 16 for more. It may look 16 bytes ahead. */
typedef unsigned be_digits_fn(const char *text, uint64_t *magnitude);

static inline __attribute__((always_inline)) int32_t be_atoi_record(const char *text,
                                                                    be_digits_fn *read_digits) {
    const bool negative = *text == '-';
    uint64_t magnitude;
    const unsigned digits = read_digits(text + (negative | (*text == '+')), &magnitude);
    if (__builtin_expect(digits % 16 == 0, 0))
        return be_atoi_slowly(text);
    return be_atoi_saturate(magnitude, negative);
}

static inline __attribute__((always_inline)) void be_atoi_records(const be_range *range,
                                                                  be_digits_fn *read_digits) {
    const char *text = range->buffers[BE_ATOI_TEXT];
    const uint32_t *starts = range->buffers[BE_ATOI_STARTS];
    int32_t *values = range->buffers[BE_ATOI_VALUES];
    const uint64_t end = range->end;
    if (range->job->params[BE_ATOI_FIXED] != 0)
        for (uint64_t i = range->begin; i < end; i++)
            values[i] = be_atoi_record(text + i * BE_ATOI_FIXED_BYTES, read_digits);
    else
        for (uint64_t i = range->begin; i < end; i++)
            values[i] = be_atoi_record(text + starts[i], read_digits);
}

#endif
