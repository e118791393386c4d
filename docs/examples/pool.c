/* Sums the first million squares on the pool. */
#include <breakeven/pool.h>

#include <inttypes.h>

enum { THREADS = 4 };

static void sum_squares(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    uint64_t sum = 0;
    for (uint64_t i = begin; i < end; i++)
        sum += i * i;
    ((uint64_t *)context)[worker] += sum;
}

int main(void) {
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = THREADS;
    be_pool *pool;
    be_error error;
    if (be_pool_create(&options, &pool, &error) != BE_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    uint64_t sums[THREADS] = {0}, total = 0;
    be_pool_for(pool, THREADS, 1000001, 0, sum_squares, sums);
    be_pool_destroy(pool);
    for (unsigned worker = 0; worker < THREADS; worker++)
        total += sums[worker];
    printf("%" PRIu64 "\n", total);
    return 0;
}
