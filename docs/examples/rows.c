/* Brightens the rows of a picture, with a new thread for each row. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>

enum { ROWS = 16000, COLUMNS = 1000, THREADS = 2 };

static double sums[ROWS];

static void *brighten(void *sum) {
    const long row = (double *)sum - sums;
    for (int column = 0; column < COLUMNS; column++)
        sums[row] += sqrt((double)((row + column) % 256));
    return NULL;
}

int main(void) {
    for (int row = 0; row < ROWS; row += THREADS) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            if (pthread_create(&threads[i], NULL, brighten, &sums[row + i]) != 0)
                return 1;
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    printf("%.1f\n", sums[0] + sums[ROWS - 1]);
    return 0;
}
