/* In a program that is built with ThreadSanitizer, the library's own atomics are invisible to it.
 * These tell it where one thread hands data over to another. Elsewhere each costs one test. */
#ifndef BE_RUNTIME_HAND_OVER_H
#define BE_RUNTIME_HAND_OVER_H

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __tsan_acquire(void *place) __attribute__((weak));
void __tsan_release(void *place) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

/* A library that is built with it too must be judged by its real orderings. */
#ifdef __SANITIZE_THREAD__
enum { BE_ANNOUNCES = 0 };
#else
enum { BE_ANNOUNCES = 1 };
#endif

static inline void be_handing_over(const void *place) {
    if (BE_ANNOUNCES && __builtin_expect(__tsan_release != 0, 0))
        __tsan_release((void *)place);
}

static inline void be_taken_over(const void *place) {
    if (BE_ANNOUNCES && __builtin_expect(__tsan_acquire != 0, 0))
        __tsan_acquire((void *)place);
}

#endif
