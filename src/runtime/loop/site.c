/* A site's life. One that has ended is kept for the next loop and never freed, since a static C++
 * loop ends as the process exits, when another thread may still be calling it. */
#include "runtime/loop/site.h"

#include "runtime/forks.h"
#include "runtime/hand_over.h"
#include "runtime/loop/report.h"
#include "runtime/loop/state.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* Under the lists' lock. Those in use are in a ring, in the order of their first calls. */
static be_site in_use = {.previous = &in_use, .next = &in_use}, *spare;

static void *zeros(size_t bytes) {
    const int program_errno = errno;
    void *memory = calloc(1, bytes);
    errno = program_errno;
    return memory;
}

static be_site *take_spare(void) {
    be_lists_lock();
    be_site *site = spare;
    spare = site ? site->next : NULL;
    be_lists_unlock();
    return site ? site : zeros(sizeof *site);
}

be_site *be_site_of(be_loop *loop) {
    be_site *site = take_spare();
    if (!site)
        return NULL;
    const char *reports = getenv("BREAKEVEN_REPORT");
    site->counts = reports && *reports && strcmp(reports, "0") != 0;
    strncpy(site->name, loop->name ? loop->name : "a loop", sizeof site->name - 1);
    be_lists_lock();
    be_site *first = __atomic_load_n(&loop->state, __ATOMIC_RELAXED);
    if (first) {
        site->next = spare, spare = site;
    } else {
        site->previous = in_use.previous, site->next = &in_use;
        in_use.previous = in_use.previous->next = site;
        /* Release and acquire: whoever finds a site finds it filled in. */
        __atomic_store_n(&loop->state, site, __ATOMIC_RELEASE);
    }
    be_lists_unlock();
    return first ? first : site;
}

be_class *be_class_of(be_site *site, unsigned size_class) {
    be_class *class = site->classes[size_class], *made = class ? NULL : zeros(sizeof *made);
    if (made) {
        made->pool_site.rounds_cuts = true;
        be_handing_over(site);
        if (atomic_compare_exchange_strong(&site->classes[size_class], &class, made))
            return made;
        free(made);
    }
    be_taken_over(site);
    return class;
}

bool be_class_lock(be_class *class) {
    /* Acquire and release: the learner passes from one thread to the next. */
    const unsigned holder =
        atomic_exchange_explicit(&class->lock, 1 + be_forks, memory_order_acquire);
    if (holder == 1 + be_forks)
        return false;
    be_taken_over(class);
    /* A thread that a fork has left behind may have been halfway through changing it. */
    if (holder)
        class->learner.threads = 0;
    return true;
}

void be_class_unlock(be_class *class) {
    be_handing_over(class);
    atomic_store_explicit(&class->lock, 0, memory_order_release);
}

/* For the report and for the next run. The lists' lock is held. */
static void sum_up(be_site *site) {
    be_loop_report found = {.name = site->name, .calls = site->calls};
    for (unsigned i = 0; i < BE_SIZE_CLASSES; i++) {
        be_class *class = site->classes[i];
        if (!class || !be_class_lock(class))
            continue;
        const be_lesson lesson = be_learner_lesson(&class->learner);
        be_state_keep(class->key, lesson);
        be_loop_report_add(&found, lesson.count,
                           BE_MIN(lesson.threads, BE_MAX(1, class->most_came)), class->saved_ns);
        be_class_unlock(class);
    }
    if (found.calls)
        be_loop_report_print(&found);
}

/* With `wholly` also what it has learnt, and else only what the report counts. */
static void forget(be_site *site, bool wholly) {
    site->calls = 0;
    for (unsigned i = 0; i < BE_SIZE_CLASSES; i++) {
        be_class *class = site->classes[i];
        if (!class)
            continue;
        if (wholly)
            site->choices[i] = 0;
        if (!be_class_lock(class))
            continue;
        class->saved_ns = class->most_came = 0;
        class->learner.threads = wholly ? 0 : class->learner.threads;
        be_class_unlock(class);
    }
}

void be_loop_end(be_loop *loop) {
    be_site *site = loop ? __atomic_exchange_n(&loop->state, NULL, __ATOMIC_ACQ_REL) : NULL;
    if (!site)
        return;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    be_lists_lock();
    sum_up(site);
    forget(site, true);
    site->previous->next = site->next, site->next->previous = site->previous;
    site->next = spare, spare = site;
    be_lists_unlock();
    pthread_setcancelstate(cancel_state, NULL);
}

/* A child keeps what was learnt, and reports only its own calls. */
static void forget_parent(void) {
    for (be_site *site = in_use.next; site != &in_use; site = site->next)
        if (site->counts)
            forget(site, false);
}

__attribute__((constructor(BE_USERS_OF_FORKS_PRIORITY))) static void load(void) {
    pthread_atfork(NULL, NULL, forget_parent);
}

__attribute__((destructor(BE_USERS_OF_FORKS_PRIORITY))) static void unload(void) {
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    be_lists_lock();
    for (be_site *site = in_use.next; site != &in_use; site = site->next)
        sum_up(site);
    be_state_save();
    be_lists_unlock();
    pthread_setcancelstate(cancel_state, NULL);
}
