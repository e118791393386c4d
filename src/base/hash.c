#include "base/hash.h"

#include "base/random.h"

#include <string.h>
#include <unistd.h>

enum { LANES = 4 };

static uint64_t hash_bytes(const unsigned char *bytes, uint64_t count, uint64_t salt) {
    uint64_t lanes[LANES] = {1, 2, 3, 4}, at = 0;
    for (; at + sizeof lanes <= count; at += sizeof lanes) {
        for (size_t lane = 0; lane < LANES; lane++) {
            uint64_t word;
            memcpy(&word, bytes + at + lane * sizeof word, sizeof word);
            lanes[lane] = (lanes[lane] ^ word) * 0x9e3779b97f4a7c15U;
            lanes[lane] ^= lanes[lane] >> 29;
        }
    }
    uint64_t digest = be_mix(salt + 1);
    for (size_t lane = 0; lane < LANES; lane++)
        digest = be_mix(digest ^ lanes[lane]);
    for (; at < count; at++)
        digest = be_mix(digest + bytes[at] + 1);
    return digest;
}

uint64_t be_hash_file(int file, off_t start) {
    unsigned char block[1 << 16];
    uint64_t digest = 0;
    for (ssize_t count; (count = pread(file, block, sizeof block, start)) > 0; start += count)
        digest = hash_bytes(block, (uint64_t)count, digest);
    return digest;
}
