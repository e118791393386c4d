/* Regions of unlike sizes over shared arrays, for the advice of tune --regions. The script writes
 * each advised clause on its line. */
#include "work.h"

enum { CELLS = 40000, EDGE = 400, PROBES = 40 };

static double now[CELLS], next[CELLS], edge[EDGE], probes[PROBES];

int main(void) {
    double sum = 0;
    for (int step = 0; step < 5000; step++) {
#pragma omp parallel for
        for (int i = 0; i < PROBES; i++)
            probes[i] += now[i * 1000];
#pragma omp parallel for
        for (int i = 1; i < CELLS - 1; i++)
            next[i] = (now[i - 1] + now[i + 1]) / 2 + (double)(work((uint64_t)i, 3) & 1);
#pragma omp parallel for
        for (int i = 0; i < CELLS; i++)
            now[i] = next[i] / (1 + next[i] / 64);
        for (int sweep = 0; sweep < 8; sweep++) {
#pragma omp parallel for simd
            for (int i = 0; i < EDGE; i++)
                edge[i] = edge[i] / 2 + now[i];
#pragma omp parallel for reduction(+ : sum)
            for (int i = 0; i < PROBES; i++)
                sum += probes[i] > edge[i];
        }
    }
    return print((uint64_t)sum);
}
