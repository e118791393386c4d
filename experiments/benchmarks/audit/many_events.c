/* As many barrier waits as its argument says. */
#include <pthread.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 1);
    for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--)
        pthread_barrier_wait(&barrier);
    return 0;
}
