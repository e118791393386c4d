/* Transposes a matrix again and again, in square tiles. Usage: transpose SIDE TILE */
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 10 };

static void transpose(const float *from, float *to, long side, long tile) {
#pragma omp parallel for
    for (long top = 0; top < side; top += tile)
        for (long left = 0; left < side; left += tile)
            for (long i = top; i < side && i < top + tile; i++)
                for (long j = left; j < side && j < left + tile; j++)
                    to[i * side + j] = from[j * side + i];
}

static void number_row(float *row, long side) {
#pragma omp parallel for
    for (long i = 0; i < side; i++)
        row[i] = (float)i;
}

int main(int argc, char **argv) {
    const long side = argc == 3 ? atol(argv[1]) : 0, tile = argc == 3 ? atol(argv[2]) : 0;
    if (side < 2 || tile < 1)
        return 2;
    const size_t bytes = (size_t)(side * side) * sizeof(float);
    float *matrix = malloc(bytes);
    for (long row = 0; matrix && row < side; row++)
        number_row(matrix + row * side, side);
    for (int step = 0; matrix && step < STEPS; step++) {
        float *next = malloc(bytes);
        if (next)
            transpose(matrix, next, side, tile);
        free(matrix);
        matrix = next;
    }
    if (!matrix)
        return 1;
    printf("%g\n", matrix[1]);
    free(matrix);
    return 0;
}
