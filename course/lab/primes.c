/* Counts the primes below a limit on two threads. Why is it so slow? */
#include <pthread.h>
#include <stdio.h>

enum { LIMIT = 1000000, BLOCK = 50, THREADS = 2 };

typedef struct block {
    int first, primes;
} block;

static void *count_primes(void *argument) {
    block *own = argument;
    for (int n = own->first; n < own->first + BLOCK; n++) {
        int divisor = 2;
        while (divisor * divisor <= n && n % divisor != 0)
            divisor++;
        own->primes += n > 1 && divisor * divisor > n;
    }
    return NULL;
}

int main(void) {
    int primes = 0;
    for (int first = 0; first < LIMIT; first += THREADS * BLOCK) {
        pthread_t threads[THREADS];
        block blocks[THREADS];
        for (int i = 0; i < THREADS; i++) {
            blocks[i] = (block){first + i * BLOCK, 0};
            if (pthread_create(&threads[i], NULL, count_primes, &blocks[i]) != 0)
                return 1;
        }
        for (int i = 0; i < THREADS; i++) {
            pthread_join(threads[i], NULL);
            primes += blocks[i].primes;
        }
    }
    printf("%d primes\n", primes);
    return 0;
}
