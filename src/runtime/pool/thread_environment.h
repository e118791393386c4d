/* What a range must find on a worker as it is on the caller. */
#ifndef BE_RUNTIME_POOL_THREAD_ENVIRONMENT_H
#define BE_RUNTIME_POOL_THREAD_ENVIRONMENT_H

#include <fenv.h>
#include <locale.h>
#include <stdint.h>
#include <string.h>

typedef struct be_thread_environment {
    uint64_t mode_key;
    femode_t mode;
    locale_t locale;
} be_thread_environment;

/* It is never 0, and changes whenever the thread's floating-point mode does. Every call reads it,
 * and fegetmode would add a tenth to an empty one. */
#if defined(__x86_64__)
static inline uint64_t be_mode_key(void) {
    enum { EXCEPTION_FLAGS = 0x3f };
    uint16_t x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return (uint64_t)x87 << 32 | __builtin_ia32_stmxcsr() | EXCEPTION_FLAGS;
}
#else
static inline uint64_t be_mode_key(void) {
    femode_t mode = {0};
    uint64_t key = 0;
    fegetmode(&mode);
    memcpy(&key, &mode, sizeof mode < sizeof key ? sizeof mode : sizeof key);
    return ~key;
}
#endif

/* Writes only what has changed, so that the workers keep it in their caches. */
static inline void be_thread_environment_take(be_thread_environment *environment) {
    const uint64_t mode_key = be_mode_key();
    locale_t locale = uselocale(NULL);
    if (environment->mode_key != mode_key) {
        environment->mode_key = mode_key;
        fegetmode(&environment->mode);
    }
    if (environment->locale != locale)
        environment->locale = locale;
}

static inline void be_thread_environment_adopt(be_thread_environment *own,
                                               const be_thread_environment *callers) {
    if (own->mode_key != callers->mode_key) {
        own->mode_key = callers->mode_key;
        fesetmode(&callers->mode);
    }
    if (own->locale != callers->locale)
        uselocale(own->locale = callers->locale);
}

/* A range may have changed them. A worker looks once it has reported, when nobody is waiting. */
static inline void be_thread_environment_review(be_thread_environment *own) {
    own->mode_key = be_mode_key();
    own->locale = uselocale(NULL);
}

/* The caller's locale may not outlive the call. */
static inline void be_thread_environment_return(be_thread_environment *own) {
    if (own->locale != LC_GLOBAL_LOCALE)
        uselocale(own->locale = LC_GLOBAL_LOCALE);
}

#endif
