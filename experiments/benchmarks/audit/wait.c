/* A helper thread that is handed one item at a time, against five hundred. */
#include "work.h"

#include <pthread.h>
#include <stdbool.h>

enum { ITEMS = 20000, BATCH = MENDED ? 500 : 1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool helpers_turn;
static uint64_t items[BATCH];

static void take_turn(bool helper) {
    pthread_mutex_lock(&lock);
    while (helpers_turn != helper)
        pthread_cond_wait(&changed, &lock); /* planted */
    pthread_mutex_unlock(&lock);
}

static void end_turn(void) {
    pthread_mutex_lock(&lock);
    helpers_turn = !helpers_turn;
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&changed);
}

static void *help(void *sum) {
    for (int first = 0; first < ITEMS; first += BATCH) {
        take_turn(true);
        for (int i = 0; i < BATCH; i++)
            *(uint64_t *)sum += work(items[i], 2500);
        end_turn();
    }
    return NULL;
}

int main(void) {
    uint64_t sum = 0;
    pthread_t helper;
    pthread_create(&helper, NULL, help, &sum);
    for (uint64_t first = 0; first < ITEMS; first += BATCH) {
        take_turn(false);
        for (uint64_t i = 0; i < BATCH; i++)
            items[i] = work(first + i, 2500);
        end_turn();
    }
    pthread_join(helper, NULL);
    return print(sum);
}
