/* A picture to find edges in: the user's, tiled, or one made up.
 *
 * The made-up one is a landscape of terraces, whose outlines give long edges that fade in and out,
 * under a fine grain that gives short ones, as foliage does in a photograph. */
#include "base/base.h"
#include "base/random.h"
#include "kernels/canny/canny.h"

#include <string.h>

enum { SPAN = 256 };

/* Adds noise in [0, weight) that is smooth over 2^shift pixels, to SPAN pixels from (left, y). */
static inline void add_noise(float *out, uint64_t seed, uint64_t left, uint64_t y, int shift,
                             float weight) {
    const int cell = 1 << shift;
    const float down = (float)(y % (uint64_t)cell) / (float)cell;
    float previous = 0;
    for (int x = 0; x <= SPAN; x += cell) {
        const uint64_t corner = (y >> shift << 32) + ((left + (uint64_t)x) >> shift);
        const float upper = (float)(int)(be_mix(seed + corner) >> 48);
        const float lower = (float)(int)(be_mix(seed + corner + (UINT64_C(1) << 32)) >> 48);
        const float next = (upper + (lower - upper) * down) * weight * 0x1p-16F;
        for (int i = 0; x > 0 && i < cell; i++)
            out[x - cell + i] += previous + (next - previous) * (float)i / (float)cell;
        previous = next;
    }
}

static void paint_span(const be_job *job, uint64_t left, uint64_t y, uint8_t pixels[SPAN]) {
    float height[SPAN] = {0}, contrast[SPAN] = {0}, grain[SPAN] = {0};
    add_noise(height, be_random_at(job->seed, 0), left, y, 7, 5);
    add_noise(height, be_random_at(job->seed, 1), left, y, 4, 1);
    add_noise(contrast, be_random_at(job->seed, 2), left, y, 6, 1);
    add_noise(grain, be_random_at(job->seed, 3), left, y, 2, (float)job->params[BE_CANNY_GRAIN]);
    for (int x = 0; x < SPAN; x++) {
        const int terrace = (int)height[x] % 3;
        const int value =
            (int)((float)terrace * (12 + 28 * contrast[x]) + grain[x] * (0.5F + contrast[x] / 2));
        pixels[x] = (uint8_t)BE_MIN(value, 255);
    }
}

void be_canny_generate(const be_range *range) {
    const be_input *input = range->job->input;
    const uint64_t width = be_canny_width(range->job), step = input ? input->width : SPAN;
    for (uint64_t y = range->begin; y < range->end; y++) {
        uint8_t *row = (uint8_t *)range->buffers[BE_CANNY_PICTURE] + y * width, made[SPAN];
        for (uint64_t left = 0; left < width; left += step) {
            if (!input)
                paint_span(range->job, left, y, made);
            const uint8_t *from =
                input ? (uint8_t *)input->data[0] + y % (input->size / step) * step : made;
            memcpy(row + left, from, BE_MIN(step, width - left));
        }
    }
}
