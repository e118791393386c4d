/* A region with far too little work, beside one that gains by its threads. */
#include "work.h"

int main(void) {
    static uint64_t large[1024], small[32];
    for (int step = 0; step < 200; step++) {
#pragma omp parallel for
        for (int i = 0; i < 1024; i++)
            large[i] = work(large[i] + small[i % 32], 500);
        for (int sweep = 0; sweep < 500; sweep++) {
#pragma omp parallel for if (parallel : !MENDED) /* planted */
            for (int i = 0; i < 32; i++)
                small[i] = work(small[i] + large[i], 2);
        }
    }
    return print(large[0] ^ small[31]);
}
