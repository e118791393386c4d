/* The passes that touch every pixel. The loops have no branches and 16-bit lanes, so the compiler
 * vectorises them, and they work on tiles whose rows stay in the first cache. */
#include "base/base.h"
#include "kernels/canny/bits.h"
#include "kernels/canny/canny.h"

#include <stdalign.h>
#include <string.h>

enum {
    TILE_WIDTH = 2048,
    TILE_HEIGHT = 64,
    PAD = 32, /* columns on each side: two are needed, and 32 keep the vectors aligned */
    ROW = TILE_WIDTH + 2 * PAD
};

enum { ACROSS, UPRIGHT, FALLING, RISING }; /* where a pixel's two rivals lie */

typedef struct tile {
    const uint8_t *picture;
    int64_t width, height;
    int64_t left;
    int count, lanes; /* its columns, and those rounded up to whole words */
    alignas(64) int16_t pixels[3][ROW], magnitudes[3][ROW], sectors[3][ROW];
} tile;

/* Row y of a ring of three, from the tile's first column. y starts at -2. */
static int16_t *ring(int16_t rows[3][ROW], int64_t y) {
    return rows[(y + 3) % 3] + PAD;
}

static void load_row(tile *t, int64_t y) {
    int16_t *restrict out = ring(t->pixels, y);
    const uint8_t *restrict row = t->picture + BE_MIN(BE_MAX(y, 0), t->height - 1) * t->width;
    const uint8_t *restrict in = row + t->left;
    for (int x = 0; x < t->lanes; x++)
        out[x] = in[x];
    out[t->lanes] = 0;
    for (int x = 0; x < 2; x++) {
        out[-1 - x] = row[BE_MAX(t->left - 1 - x, 0)];
        out[t->count + x] = row[BE_MIN(t->left + t->count + x, t->width - 1)];
    }
}

static inline void gradients(const int16_t *restrict above, const int16_t *restrict here,
                             const int16_t *restrict below, int16_t *restrict magnitudes,
                             int16_t *restrict sectors, int begin, int end) {
    for (int x = begin; x < end; x++) {
        const int16_t falling = (int16_t)(below[x + 1] - above[x - 1]);
        const int16_t rising = (int16_t)(above[x + 1] - below[x - 1]);
        const int16_t dx = (int16_t)(falling + rising + 2 * (here[x + 1] - here[x - 1]));
        const int16_t dy = (int16_t)(falling - rising + 2 * (below[x] - above[x]));
        const int16_t ax = (int16_t)(dx < 0 ? -dx : dx), ay = (int16_t)(dy < 0 ? -dy : dy);
        /* The floor of 13573 ax / 32768, tan 22.5°. Being odd, 13573 leaves no ties to round. */
        const int16_t flat = (int16_t)((uint32_t)(uint16_t)ax * (2 * 13573U) >> 16);
        const int16_t steep = (int16_t)(flat + 2 * ax),
                      diagonal = (int16_t)(dx ^ dy) < 0 ? RISING : FALLING;
        magnitudes[x] = (int16_t)(ax + ay);
        sectors[x] = (int16_t)(ay <= flat ? ACROSS : ay > steep ? UPRIGHT : diagonal);
    }
}

static void gradient_row(tile *t, int64_t y) {
    int16_t *magnitudes = ring(t->magnitudes, y), *sectors = ring(t->sectors, y);
    if (y < 0 || y >= t->height) {
        memset(magnitudes - 1, 0, (size_t)(t->lanes + 2) * sizeof *magnitudes);
        return;
    }
    const int16_t *above = ring(t->pixels, y - 1), *here = ring(t->pixels, y),
                  *below = ring(t->pixels, y + 1);
    gradients(above, here, below, magnitudes, sectors, 0, t->lanes);
    magnitudes[-1] = 0;
    if (t->left > 0)
        gradients(above, here, below, magnitudes, sectors, -1, 0);
    if (t->left + t->count < t->width)
        gradients(above, here, below, magnitudes, sectors, t->count, t->count + 1);
    else
        memset(magnitudes + t->count, 0, (size_t)(t->lanes - t->count + 1) * sizeof *magnitudes);
}

static inline int16_t larger(int16_t a, int16_t b) {
    return (int16_t)(a > b ? a : b);
}

/* By masks: given a conditional, GCC moves the loads into its branches and gives up on the loop. */
static inline int16_t either(bool first, int16_t a, int16_t b) {
    return (int16_t)(b ^ ((a ^ b) & -(int16_t)first));
}

static inline int16_t pick(int16_t sector, int16_t across, int16_t upright, int16_t falling,
                           int16_t rising) {
    return either(sector < FALLING, either(sector == ACROSS, across, upright),
                  either(sector == FALLING, falling, rising));
}

/* "At least the neighbour" is "more than the neighbour less one", so each sector has one rival. */
static void suppress_row(tile *t, int64_t y, const be_job *job, uint64_t *kept, uint64_t *strong) {
    const int16_t *restrict above = ring(t->magnitudes, y - 1), *restrict here =
                                                                    ring(t->magnitudes, y);
    const int16_t *restrict below = ring(t->magnitudes, y + 1), *restrict sectors =
                                                                    ring(t->sectors, y);
    const int16_t low = (int16_t)job->params[BE_CANNY_LOW],
                  high = (int16_t)job->params[BE_CANNY_HIGH];
    alignas(64) uint8_t is_kept[TILE_WIDTH], is_strong[TILE_WIDTH];
    for (int x = 0; x < t->lanes; x++) {
        const int16_t sector = sectors[x];
        const int16_t before = pick(sector, here[x - 1], above[x], above[x - 1], above[x + 1]);
        const int16_t after = pick(sector, here[x + 1], below[x], below[x + 1], below[x - 1]);
        const int16_t rival = larger(before, (int16_t)(after - (sector < FALLING)));
        is_kept[x] = here[x] > larger(rival, low) ? 255 : 0;
        is_strong[x] = here[x] > larger(rival, high) ? 255 : 0;
    }
    for (int x = 0; x < t->lanes; x += 64) {
        kept[x / 64] = be_bits_of(is_kept + x);
        strong[x / 64] = be_bits_of(is_strong + x);
    }
}

static void suppress_tile(tile *t, const be_range *range, int64_t top, int64_t bottom) {
    uint64_t *kept = range->buffers[BE_CANNY_KEPT], *strong = range->buffers[BE_CANNY_STRONG];
    const int64_t words = (int64_t)be_canny_words(range->job);
    for (int64_t y = top - 4; y < bottom; y++) {
        load_row(t, y + 2);
        if (y + 1 >= top - 1)
            gradient_row(t, y + 1);
        if (y >= top)
            suppress_row(t, y, range->job, kept + y * words + t->left / 64,
                         strong + y * words + t->left / 64);
    }
}

void BE_VARIANT(be_canny_suppress)(const be_range *range) {
    tile t;
    t.picture = range->buffers[BE_CANNY_PICTURE];
    t.width = (int64_t)be_canny_width(range->job);
    t.height = (int64_t)range->job->units;
    for (int64_t top = (int64_t)range->begin; top < (int64_t)range->end; top += TILE_HEIGHT) {
        for (t.left = 0; t.left < t.width; t.left += TILE_WIDTH) {
            t.count = (int)BE_MIN(TILE_WIDTH, t.width - t.left);
            t.lanes = (t.count + 63) / 64 * 64;
            suppress_tile(&t, range, top, BE_MIN(top + TILE_HEIGHT, (int64_t)range->end));
        }
    }
}

void BE_VARIANT(be_canny_paint)(const be_range *range) {
    const uint64_t width = be_canny_width(range->job), words = be_canny_words(range->job);
    for (uint64_t y = range->begin; y < range->end; y++) {
        const uint64_t *strong = (uint64_t *)range->buffers[BE_CANNY_STRONG] + y * words;
        uint8_t *edges = (uint8_t *)range->buffers[BE_CANNY_EDGES] + y * width, last[64];
        for (uint64_t word = 0; word + 1 < words; word++)
            be_bytes_of(strong[word], edges + 64 * word);
        be_bytes_of(strong[words - 1], last);
        memcpy(edges + 64 * (words - 1), last, width - 64 * (words - 1));
    }
}
