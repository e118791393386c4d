/* A site's life. One that has ended is kept for the next loop and never freed, since a static C++
 * loop ends as the process exits, when another thread may still be calling it. */
#include "runtime/loop/site.h"

#include "runtime/forks.h"
#include "runtime/hand_over.h"
#include "runtime/loop/policy.h"
#include "runtime/loop/report.h"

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

/* The lists' lock is held. */
static void report(be_site *site) {
    be_loop_report found = {.name = site->name, .calls = site->calls};
    for (unsigned i = 0; found.calls && i < BE_SIZE_CLASSES; i++) {
        be_class *class = site->classes[i];
        if (!class || !be_class_lock(class))
            continue;
        const struct be_class_facts *facts = &class->guarded;
        if (facts->count)
            be_loop_report_add(&found, facts->count,
                               be_threads_at(be_level_of(facts->estimate.work_ns),
                                             be_loop_policy().settled, BE_MAX(1, facts->most_came)),
                               facts->saved_ns);
        be_unlock(&class->lock);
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
        class->guarded.saved_ns = class->guarded.most_came = 0;
        class->guarded.count = wholly ? 0 : class->guarded.count;
        be_unlock(&class->lock);
    }
}

void be_loop_end(be_loop *loop) {
    be_site *site = loop ? __atomic_exchange_n(&loop->state, NULL, __ATOMIC_ACQ_REL) : NULL;
    if (!site)
        return;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    be_lists_lock();
    report(site);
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
        report(site);
    be_lists_unlock();
    pthread_setcancelstate(cancel_state, NULL);
}
