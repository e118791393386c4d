/* A sum that is parallel wherever that pays. Run it with BREAKEVEN_REPORT=1. */
#include <breakeven/loop.h>

#include <math.h>

static void add_roots(void *context, uint64_t begin, uint64_t end, void *partial) {
    (void)context;
    double sum = 0;
    for (uint64_t i = begin; i < end; i++)
        sum += sqrt((double)i);
    *(double *)partial = sum;
}

static void add(void *context, void *into, const void *partial) {
    (void)context;
    *(double *)into += *(const double *)partial;
}

static double sum_of_roots(uint64_t count) {
    static be_loop loop = BE_LOOP_INIT("roots");
    double sum = 0;
    be_loop_reduce(&loop, count, 0, add_roots, add, NULL, &sum, sizeof sum);
    return sum;
}

int main(void) {
    for (uint64_t count = 10; count <= 100000; count *= 10) {
        double sum = 0;
        for (int call = 0; call < 500; call++)
            sum = sum_of_roots(count);
        printf("%6llu %.3f\n", (unsigned long long)count, sum);
    }
    return 0;
}
