/* The rules written out plainly, pixel by pixel. It shares nothing with the fast code. */
#include "base/base.h"
#include "kernels/canny/canny.h"

#include <inttypes.h>
#include <stdlib.h>

enum { NONE = 0, WEAK = 1, EDGE = 255 };

typedef struct picture {
    const uint8_t *pixels;
    int64_t width, height;
} picture;

typedef struct gradient {
    int dx, dy, magnitude;
} gradient;

/* Fills row[0] to row[width - 1]. Outside the picture pixels repeat, and magnitudes are 0. */
static void sobel_row(const picture *p, int64_t y, gradient *row) {
    const bool inside = y >= 0 && y < p->height;
    const uint8_t *up = p->pixels + BE_MAX(y - 1, 0) * p->width,
                  *mid = p->pixels + BE_MAX(y, 0) * p->width;
    const uint8_t *down = p->pixels + BE_MIN(y + 1, p->height - 1) * p->width;
    for (int64_t x = 0; x < p->width; x++) {
        const int64_t l = BE_MAX(x - 1, 0), r = BE_MIN(x + 1, p->width - 1);
        const int dx = inside ? up[r] + 2 * mid[r] + down[r] - up[l] - 2 * mid[l] - down[l] : 0;
        const int dy = inside ? down[l] + 2 * down[x] + down[r] - up[l] - 2 * up[x] - up[r] : 0;
        row[x] = (gradient){dx, dy, abs(dx) + abs(dy)};
    }
}

static bool is_maximum(const gradient *above, const gradient *here, const gradient *below) {
    const int m = here->magnitude;
    const int a = 13573 * abs(here->dx), b = 32768 * abs(here->dy), c = a + 65536 * abs(here->dx);
    if (b < a)
        return m > here[-1].magnitude && m >= here[1].magnitude;
    if (b > c)
        return m > above->magnitude && m >= below->magnitude;
    if ((here->dx < 0) == (here->dy < 0))
        return m > above[-1].magnitude && m > below[1].magnitude;
    return m > above[1].magnitude && m > below[-1].magnitude;
}

/* rows has room for three rows of width + 2. */
static void classify(const picture *p, int low, int high, gradient *rows, uint8_t *map) {
    gradient *above = rows + 1, *here = above + p->width + 2, *below = here + p->width + 2;
    sobel_row(p, 0, below);
    for (int64_t y = 0; y < p->height; y++) {
        gradient *spare = above;
        above = here, here = below, below = spare;
        sobel_row(p, y + 1, below);
        for (int64_t x = 0; x < p->width; x++)
            if (here[x].magnitude > low && is_maximum(above + x, here + x, below + x))
                map[y * p->width + x] = here[x].magnitude > high ? EDGE : WEAK;
    }
}

/* stack has room for every weak pixel, and one more. */
static void follow(const picture *p, uint8_t *map, int64_t *stack) {
    for (int64_t seed = 0; seed < p->width * p->height; seed++) {
        size_t depth = 0;
        if (map[seed] == EDGE)
            stack[depth++] = seed;
        while (depth > 0) {
            const int64_t at = stack[--depth], x = at % p->width, y = at / p->width;
            for (int64_t ny = BE_MAX(y - 1, 0); ny <= BE_MIN(y + 1, p->height - 1); ny++) {
                for (int64_t nx = BE_MAX(x - 1, 0); nx <= BE_MIN(x + 1, p->width - 1); nx++) {
                    if (map[ny * p->width + nx] == WEAK) {
                        map[ny * p->width + nx] = EDGE;
                        stack[depth++] = ny * p->width + nx;
                    }
                }
            }
        }
    }
}

static be_status compare(const be_job *job, const picture *p, gradient *rows, uint8_t *map,
                         be_error *error) {
    classify(p, (int)job->params[BE_CANNY_LOW], (int)job->params[BE_CANNY_HIGH], rows, map);
    size_t weak = 0;
    for (uint64_t i = 0; i < job->size; i++)
        weak += map[i] == WEAK;
    int64_t *stack = malloc((weak + 1) * sizeof *stack);
    if (!stack)
        return BE_NO_MEMORY(error);
    follow(p, map, stack);
    free(stack);
    const uint8_t *edges = job->buffers[BE_CANNY_EDGES];
    for (int64_t i = 0; i < p->width * p->height; i++)
        if (edges[i] != (map[i] == EDGE ? EDGE : NONE))
            return BE_FAIL(error, BE_WRONG,
                           "pixel (%" PRId64 ", %" PRId64 ") is %d, but it is %s edge",
                           i % p->width, i / p->width, edges[i], map[i] == EDGE ? "an" : "no");
    return BE_OK;
}

be_status be_canny_check(const be_job *job, be_error *error) {
    if (job->size == 0)
        return BE_OK;
    const picture p = {job->buffers[BE_CANNY_PICTURE], (int64_t)be_canny_width(job),
                       (int64_t)job->units};
    gradient *rows = calloc(3 * ((size_t)p.width + 2), sizeof *rows);
    uint8_t *map = calloc(job->size, 1);
    const be_status status = rows && map ? compare(job, &p, rows, map, error) : BE_NO_MEMORY(error);
    free(rows);
    free(map);
    return status;
}
