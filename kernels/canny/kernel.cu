/* Canny on the GPU, with the bitmaps read as 32-bit words.
 *
 * Hysteresis is a union-find over the runs of weak pixels, in which node 0 stands for every strong
 * pixel. That takes one launch and near-linear work however the edges wind, where flooding would
 * need a launch for each turn.
 *
 * A small picture leaves most of the GPU idle, and takes as long as its slowest thread. So its
 * kernels are "spread": many more threads, each with only a few trips to memory. */
#include "kernels/launch.cuh"

extern "C" {
#include "kernels/canny/canny.h"
}

constexpr int block_threads = 256, tile_width = 64, runs_a_word = 16;

struct scene {
    const uint8_t *picture;
    uint8_t *edges;
    unsigned *weak, *strong;
    volatile unsigned *parents;
    int width, height, words; /* words in a row */
    int top, bottom;          /* the range's rows */
    int low, high;
};

/* The lowest run of set bits. */
static __device__ unsigned first_run(unsigned bits) {
    return bits & ~(bits + (bits & -bits));
}

static __device__ unsigned run_starts(unsigned bits) {
    return bits & ~(bits << 1);
}

/* Runs start at least two bits apart, so half a run's first bit tells it from the others. */
static __device__ unsigned node_at(unsigned word, int first_bit) {
    return 1 + runs_a_word * word + first_bit / 2;
}

/* All the runs of kept pixels that hold a seed. A carry fills upwards; reversed, downwards. */
static __device__ unsigned fill_runs(unsigned seeds, unsigned kept) {
    seeds = __brev(seeds | (((kept + seeds) ^ kept) & kept));
    kept = __brev(kept);
    return __brev(seeds | (((kept + seeds) ^ kept) & kept));
}

/* Shared memory holds each magnitude in the low bits, and above it where its rivals lie. */
constexpr int magnitude_pitch = tile_width + 2, magnitude_bits = 11;
enum sector { across, upright, falling, rising };

static __device__ uint16_t gradient(const uint8_t *here, int pitch) {
    const uint8_t *above = here - pitch, *below = here + pitch;
    const int down = below[1] - above[-1], up = above[1] - below[-1];
    const int dx = down + up + 2 * (here[1] - here[-1]), dy = down - up + 2 * (below[0] - above[0]);
    const int a = 13573 * abs(dx), b = 32768 * abs(dy);
    const sector rivals = b < a                     ? across
                          : b > a + 65536 * abs(dx) ? upright
                          : (dx ^ dy) < 0           ? rising
                                                    : falling;
    return static_cast<uint16_t>((abs(dx) + abs(dy)) | rivals << magnitude_bits);
}

/* The magnitude if it is a local maximum, or else 0. */
static __device__ int if_maximum(const uint16_t *here) {
    constexpr int mask = (1 << magnitude_bits) - 1;
    constexpr unsigned steps =
        1 | magnitude_pitch << 8 | (magnitude_pitch + 1) << 16 | (magnitude_pitch - 1) << 24;
    const int magnitude = *here & mask, rivals = *here >> magnitude_bits,
              step = steps >> 8 * rivals & 0xff;
    const int before = here[-step] & mask, after = (here[step] & mask) - (rivals < falling);
    return magnitude > max(before, after) ? magnitude : 0;
}

static __device__ void store_word(const scene &s, unsigned word, unsigned kept, unsigned seeds) {
    const unsigned strong = fill_runs(seeds, kept), weak = kept & ~strong;
    s.strong[word] = strong;
    s.weak[word] = weak;
    for (unsigned starts = run_starts(weak); starts; starts &= starts - 1)
        s.parents[node_at(word, __ffs(starts) - 1)] = node_at(word, __ffs(starts) - 1);
}

template <int tile_height>
static __global__ void __launch_bounds__(block_threads) suppress(const scene s) {
    constexpr int pixel_pitch = tile_width + 4, tile_words = tile_width / 32 * tile_height;
    __shared__ uint8_t pixels[pixel_pitch * (tile_height + 4)];
    __shared__ uint16_t magnitudes[magnitude_pitch * (tile_height + 2)];
    __shared__ unsigned kept[tile_words], seeds[tile_words];
    const int tiles_across = s.words / 2, thread = threadIdx.x;
    const int left = blockIdx.x % tiles_across * tile_width,
              top = s.top + blockIdx.x / tiles_across * tile_height;
    const int rows = min(tile_height, s.bottom - top);

#pragma unroll 6
    for (int i = thread; i < pixel_pitch * (rows + 4); i += block_threads) {
        const int x = min(max(left - 2 + i % pixel_pitch, 0), s.width - 1);
        const int y = min(max(top - 2 + i / pixel_pitch, 0), s.height - 1);
        pixels[i] = __ldg(s.picture + int64_t{y} * s.width + x);
    }
    __syncthreads();
    for (int i = thread; i < magnitude_pitch * (rows + 2); i += block_threads) {
        const int x = i % magnitude_pitch, y = i / magnitude_pitch;
        const bool inside = unsigned(left - 1 + x) < unsigned(s.width) &&
                            unsigned(top - 1 + y) < unsigned(s.height);
        magnitudes[i] = inside ? gradient(pixels + (y + 1) * pixel_pitch + x + 1, pixel_pitch) : 0;
    }
    __syncthreads();
    for (int i = thread; i < tile_width * rows; i += block_threads) {
        const int peak =
            if_maximum(magnitudes + (i / tile_width + 1) * magnitude_pitch + i % tile_width + 1);
        const unsigned above_low = __ballot_sync(all_lanes, peak > s.low);
        const unsigned above_high = __ballot_sync(all_lanes, peak > s.high);
        if (i % 32 == 0)
            kept[i / 32] = above_low, seeds[i / 32] = above_high;
    }
    __syncthreads();
    if (thread < 2 * rows)
        store_word(s, unsigned(top + thread / 2) * s.words + left / 32 + thread % 2, kept[thread],
                   seeds[thread]);
}

/* Halves the path as it goes. That only moves a node nearer its root, so it needs no atomics. */
static __device__ unsigned find_root(const scene &s, unsigned node) {
    while (node != 0) {
        const unsigned parent = s.parents[node];
        if (parent == node || parent == 0)
            return parent;
        const unsigned grandparent = s.parents[parent];
        if (grandparent != parent)
            s.parents[node] = grandparent;
        node = grandparent;
    }
    return 0;
}

/* The larger root goes under the smaller, so there are no cycles and 0 stays a root. */
static __device__ void unite(const scene &s, unsigned a, unsigned b) {
    for (;;) {
        a = find_root(s, a), b = find_root(s, b);
        const unsigned larger = max(a, b);
        if (a == b ||
            atomicCAS(const_cast<unsigned *>(s.parents) + larger, larger, min(a, b)) == larger)
            return;
    }
}

/* Unites a node with each weak run of a word that has a pixel in touched. */
static __device__ void unite_touching(const scene &s, unsigned node, unsigned word,
                                      unsigned touched) {
    const unsigned weak = touched ? s.weak[word] : 0;
    for (unsigned starts = run_starts(fill_runs(touched & weak, weak)); starts;
         starts &= starts - 1)
        unite(s, node, node_at(word, __ffs(starts) - 1));
}

static __device__ unsigned widened(unsigned bits) {
    return bits | bits << 1 | bits >> 1;
}

static __device__ unsigned next_to_strong(const scene &s, int row, int column) {
    unsigned near = 0;
    for (int y = max(row - 1, 0); y <= min(row + 1, s.height - 1); y++) {
        const unsigned *strong = s.strong + unsigned(y) * s.words + column;
        near |= widened(*strong) | (column > 0 ? strong[-1] >> 31 : 0) |
                (column + 1 < s.words ? strong[1] << 31 : 0);
    }
    return near;
}

enum side { to_strong, to_left, to_upper_left, to_above, to_upper_right, sides };

/* A thread for each word; spread, one for each run and side. Looking left and up is enough: the
 * others look back at this one. */
template <bool spread> static __global__ void connect(const scene s) {
    const unsigned thread = blockIdx.x * block_threads + threadIdx.x;
    const unsigned word = unsigned(s.top) * s.words + (spread ? thread / runs_a_word : thread);
    const int row = word / s.words, column = word % s.words;
    const auto looks = [](side way) { return !spread || blockIdx.y == way; };
    unsigned weak = row < s.bottom ? s.weak[word] : 0;
    if (spread)
        weak = fill_runs(run_starts(weak) & 3U << 2 * (thread % runs_a_word), weak);
    const unsigned near_strong = weak && looks(to_strong) ? next_to_strong(s, row, column) : 0;
    for (unsigned run; (run = first_run(weak)); weak &= ~run) {
        const unsigned node = node_at(word, __ffs(run) - 1);
        const unsigned leftwards = column > 0 ? run << 31 : 0,
                       rightwards = column + 1 < s.words ? run >> 31 : 0;
        if (run & near_strong)
            unite(s, node, 0);
        if (looks(to_left))
            unite_touching(s, node, word - 1, leftwards);
        if (row > 0 && looks(to_upper_left))
            unite_touching(s, node, word - s.words - 1, leftwards);
        if (row > 0 && looks(to_above))
            unite_touching(s, node, word - s.words, widened(run));
        if (row > 0 && looks(to_upper_right))
            unite_touching(s, node, word - s.words + 1, rightwards);
    }
}

/* Each thread settles one word. Then the warp writes its words together, a pixel a thread. */
static __global__ void paint(const scene s) {
    const unsigned word = unsigned(s.top) * s.words + blockIdx.x * block_threads + threadIdx.x;
    const int row = word / s.words, x = word % s.words * 32, lane = threadIdx.x % 32;
    unsigned edges = 0;
    if (row < s.bottom) {
        edges = s.strong[word];
        for (unsigned weak = s.weak[word], run; (run = first_run(weak)); weak &= ~run)
            edges |= find_root(s, node_at(word, __ffs(run) - 1)) == 0 ? run : 0;
    }
    /* The words' pixels follow one another in the picture, across the ends of rows too. */
    const int count = row < s.bottom ? min(max(s.width - x, 0), 32) : 0;
    uint8_t *out = s.edges + __shfl_sync(all_lanes, int64_t{row} * s.width + min(x, s.width), 0);
#pragma unroll 8
    for (int owner = 0; owner < 32; owner++) {
        const unsigned bits = __shfl_sync(all_lanes, edges, owner);
        const int pixels = __shfl_sync(all_lanes, count, owner);
        if (lane < pixels)
            out[lane] = bits >> lane & 1 ? 255 : 0;
        out += pixels;
    }
}

/* A thread for each pixel. */
static __global__ void paint_spread(const scene s) {
    const unsigned pixel = blockIdx.x * block_threads + threadIdx.x;
    const int row = s.top + pixel / s.width, x = pixel % s.width, bit = x % 32;
    if (row >= s.bottom)
        return;
    const unsigned word = unsigned(row) * s.words + x / 32, weak = s.weak[word];
    const int first_bit = 32 - __clz(~weak & ((1U << bit) - 1));
    const bool edge = s.strong[word] >> bit & 1 ||
                      (weak >> bit & 1 && find_root(s, node_at(word, first_bit)) == 0);
    s.edges[int64_t{row} * s.width + x] = edge ? 255 : 0;
}

template <int tile_height> static void launch_suppress(const scene &s, cudaStream_t stream) {
    suppress<tile_height>
        <<<s.words / 2 * blocks_for(s.bottom - s.top, tile_height), block_threads, 0, stream>>>(s);
}

/* Beyond this, spread kernels fill the GPU several times over, and their idle threads cost more
 * than they save. */
static uint64_t most_spread_words() {
    int device = 0, multiprocessors = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    return uint64_t{256} * multiprocessors;
}

int be_canny_enqueue(const be_range *range) {
    const be_job *job = range->job;
    const scene s = {buffer_of<uint8_t>(range, BE_CANNY_PICTURE),
                     buffer_of<uint8_t>(range, BE_CANNY_EDGES),
                     buffer_of<unsigned>(range, BE_CANNY_KEPT),
                     buffer_of<unsigned>(range, BE_CANNY_STRONG),
                     buffer_of<unsigned>(range, BE_CANNY_LABELS),
                     int(be_canny_width(job)),
                     int(job->units),
                     int(2 * be_canny_words(job)),
                     int(range->begin),
                     int(range->end),
                     int(job->params[BE_CANNY_LOW]),
                     int(job->params[BE_CANNY_HIGH])};
    const uint64_t rows = range->end - range->begin;
    const uint64_t words = rows * s.words;
    const cudaStream_t stream = stream_of(range);
    static const uint64_t limit = most_spread_words();
    const bool spread = job->units * s.words <= limit;
    if (range->pass == BE_CANNY_SUPPRESS)
        (spread ? launch_suppress<8> : launch_suppress<64>)(s, stream);
    else if (range->pass == BE_CANNY_CONNECT && spread)
        connect<true><<<dim3(blocks_for(words * runs_a_word, block_threads), sides), block_threads,
                        0, stream>>>(s);
    else if (range->pass == BE_CANNY_CONNECT)
        connect<false><<<blocks_for(words, block_threads), block_threads, 0, stream>>>(s);
    else if (spread)
        paint_spread<<<blocks_for(rows * s.width, block_threads), block_threads, 0, stream>>>(s);
    else
        paint<<<blocks_for(words, block_threads), block_threads, 0, stream>>>(s);
    return cudaGetLastError();
}
