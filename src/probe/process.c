#include "probe/process.h"

#include "probe/next.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

be_probe_state be_probe;
_Thread_local be_thread_state be_self;

/* exec keeps what the process had used before it. */
static struct rusage inherited;

uint32_t be_claim(atomic_uint *count, uint32_t most) {
    if (atomic_load_explicit(count, memory_order_relaxed) >= most)
        return 0;
    const uint32_t number = atomic_fetch_add_explicit(count, 1, memory_order_relaxed) + 1;
    return number <= most ? number : 0;
}

static void begin_process(void) {
    be_probe_table *table = be_probe.table;
    be_self = (be_thread_state){0};
    be_probe.generation++;
    be_probe.unloading = 0;
    be_probe.number = be_claim(&table->process_count, BE_MOST_PROCESSES_WATCHED);
    be_probe.process = be_probe.number ? &table->processes[be_probe.number - 1] : NULL;
    be_probe.audits = be_probe.process && !table->regions_only;
    be_probe.begin_ns = be_now_ns();
    getrusage(RUSAGE_SELF, &inherited);
    if (!be_probe.process)
        return;
    *be_probe.process = (be_probe_process){
        .pid = getpid(), .parent = getppid(), .main_handle = pthread_self(), .begin = be_ticks()};
    strncpy(be_probe.process->name, program_invocation_short_name,
            sizeof be_probe.process->name - 1);
}

static void note_fork(void) {
    if (be_probe.process)
        be_probe.process->forked = true;
}

static void begin_child(void) {
    begin_process();
    note_fork();
}

__attribute__((constructor)) void be_probe_start(void) {
    static atomic_bool started;
    if (started || atomic_exchange(&started, true))
        return;
    const int program_errno = errno;
    const char *path = getenv(BE_PROBE_VARIABLE);
    const int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    void *table =
        BE_NEXT(mmap)(NULL, sizeof(be_probe_table), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (table != MAP_FAILED) {
        be_probe.table = table;
        pthread_atfork(NULL, note_fork, begin_child);
        begin_process();
    }
    errno = program_errno;
}

static uint64_t ns_between(struct timeval earlier, struct timeval later) {
    return (uint64_t)((later.tv_sec - earlier.tv_sec) * 1000000 + later.tv_usec - earlier.tv_usec) *
           1000;
}

void be_note_usage(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    be_probe.process->user_ns = ns_between(inherited.ru_utime, usage.ru_utime);
    be_probe.process->system_ns = ns_between(inherited.ru_stime, usage.ru_stime);
    be_probe.process->faults = (uint64_t)(usage.ru_minflt - inherited.ru_minflt);
    be_probe.process->peak_bytes = (uint64_t)usage.ru_maxrss * 1024;
    getrusage(RUSAGE_THREAD, &usage);
    be_probe.process->main_faults = (uint64_t)BE_MAX(0, usage.ru_minflt - inherited.ru_minflt);
}

uint32_t be_generation(void) {
    return be_probe.unloading ? ++be_probe.generation : be_probe.generation;
}

static int count_unloaded(struct dl_phdr_info *module, size_t size, void *count) {
    (void)size;
    *(unsigned long long *)count = module->dlpi_subs;
    return 1;
}

/* The next library may be loaded at the same addresses. */
BE_EXPORT int dlclose(void *handle) {
    unsigned long long before = 0, after = 0;
    dl_iterate_phdr(count_unloaded, &before);
    be_probe.unloading++;
    const int result = BE_NEXT(dlclose)(handle);
    dl_iterate_phdr(count_unloaded, &after);
    be_probe.generation += after != before;
    be_probe.unloading--;
    return result;
}
