#include "harness/trace/probe.h"

#include "base/file.h"
#include "harness/trace/locate.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The probe is built first, and kept in the program, which then needs no other file. */
__asm__(".pushsection .rodata\nprobe_start:\n.incbin \"probe.so\"\nprobe_end:\n.popsection");
extern const char probe_start[] __attribute__((visibility("hidden"))),
    probe_end[] __attribute__((visibility("hidden")));

/* Both are files in memory, which no mount option can forbid and no crash can leave behind. */
be_status be_probe_open(be_probe_run *run, bool regions_only, be_error *error) {
    *run = (be_probe_run){.table = MAP_FAILED,
                          .probe_file = memfd_create("probe", MFD_CLOEXEC),
                          .table_file = memfd_create("table", MFD_CLOEXEC),
                          .pid = getpid(),
                          .opened_ns = be_now_ns(),
                          .opened = be_ticks()};
    const ssize_t bytes = (ssize_t)((uintptr_t)probe_end - (uintptr_t)probe_start);
    if (write(run->probe_file, probe_start, (size_t)bytes) != bytes ||
        ftruncate(run->table_file, sizeof *run->table) != 0 ||
        (run->table = mmap(NULL, sizeof *run->table, PROT_READ | PROT_WRITE, MAP_SHARED,
                           run->table_file, 0)) == MAP_FAILED)
        return BE_FAIL(error, BE_FAILED, "cannot set up the probe: %s", strerror(errno));
    run->table->regions_only = regions_only;
    return BE_OK;
}

void be_probe_close(be_probe_run *run) {
    be_trace_free(&run->trace);
    if (run->table != MAP_FAILED)
        munmap(run->table, sizeof *run->table);
    close(run->probe_file), close(run->table_file);
}

static void put_first(const char *variable, const char *text) {
    const char *others = getenv(variable);
    char *both;
    if (asprintf(&both, "%s%s%s", text, others ? ":" : "", others ? others : "") < 0)
        return;
    setenv(variable, both, 1);
    free(both);
}

void be_probe_surround(void *context) {
    const be_probe_run *run = context;
    const be_text probe = be_textf("/proc/%d/fd/%d", (int)run->pid, run->probe_file);
    put_first("LD_PRELOAD", probe.text);
    /* AddressSanitizer wants to be the first library. The probe passes all calls on to it. */
    put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
    setenv(BE_PROBE_VARIABLE, be_textf("/proc/%d/fd/%d", (int)run->pid, run->table_file).text, 1);
    if (!run->table->regions_only)
        setenv(BE_CUDA_INJECTION, probe.text, 0);
}

static uint32_t clip(atomic_uint *count, uint32_t most) {
    if (*count > most)
        *count = most;
    return *count;
}

static uint32_t valid(uint32_t number, uint32_t count) {
    return number <= count ? number : 0;
}

#define END_TEXT(array) ((array)[sizeof(array) - 1] = '\0')

/* A process may have been killed halfway through a record, and can write anywhere in the table. A
 * site or a span that cannot be trusted is left without a process. */
static void make_safe(be_probe_table *table) {
    const uint32_t processes = clip(&table->process_count, BE_MOST_PROCESSES_WATCHED),
                   mappings = clip(&table->mapping_count, BE_MOST_MAPPINGS),
                   regions = clip(&table->region_count, BE_MOST_REGIONS),
                   sites = clip(&table->site_count, BE_MOST_SITES),
                   spans = clip(&table->span_count, BE_MOST_SPANS);
    for (uint32_t i = 0; i < processes; i++)
        END_TEXT(table->processes[i].name), END_TEXT(table->processes[i].no_cuda);
    for (uint32_t i = 0; i < mappings; i++)
        END_TEXT(table->mappings[i].path);
    for (be_probe_region *region = table->regions; region < table->regions + regions; region++)
        END_TEXT(region->source), region->runtime = valid(region->runtime, mappings);
    for (be_probe_site *site = table->sites; site < table->sites + sites; site++) {
        site->depth = BE_MIN(site->depth, BE_MOST_FRAMES);
        site->region = valid(site->region, regions);
        const bool whole =
            site->kind < BE_COST_KINDS && (site->kind == BE_OPENMP) == !!site->region;
        site->process = whole ? valid(site->process, processes) : 0;
        for (uint32_t i = 0; i < site->depth; i++)
            site->frames[i].mapping = valid(site->frames[i].mapping, mappings);
    }
    for (be_probe_span *span = table->spans; span < table->spans + spans; span++) {
        const bool whole = span->kind < BE_ACTIVITIES && span->begin && span->begin <= span->end;
        span->site = valid(span->site, sites);
        span->process = whole ? valid(span->process, processes) : 0;
    }
}

void be_probe_finish(be_probe_run *run, int64_t start_ns, double elapsed_ns) {
    make_safe(run->table);
    const double tick_ns = be_since_ns(run->opened_ns) / (double)(be_ticks() - run->opened);
    const uint64_t begin =
        run->opened + (uint64_t)((double)BE_MAX(0, start_ns - run->opened_ns) / tick_ns);
    run->trace = (be_trace){.table = run->table,
                            .begin = begin,
                            .end = begin + (uint64_t)(elapsed_ns / tick_ns),
                            .tick_ns = tick_ns};
}

be_status be_probe_read(be_probe_run *run, be_error *error) {
    run->trace.places = be_locate_sites(run->table);
    return be_trace_gather(&run->trace, error);
}
