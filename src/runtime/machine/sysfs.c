#include "runtime/machine/sysfs.h"

#include "runtime/machine/cgroup.h"

#include <stdlib.h>

/* The kernel rates the strongest core at 1024. Cores of one design differ by less than a step. */
enum { FULL_CAPACITY = 1024, CAPACITY_STEP = 160 };

typedef struct found_cpu {
    be_cpu cpu;
    double levels[4]; /* its package, its last cache, its core and itself */
} found_cpu;

static double read_of(const char *root, unsigned cpu, const char *name) {
    return be_read_number(be_pathf("%s/sys/devices/system/cpu/cpu%u/%s", root, cpu, name).text, "");
}

/* A list of CPUs is named by its first. */
static found_cpu read_cpu(const char *root, unsigned cpu) {
    const double package = read_of(root, cpu, "topology/physical_package_id"),
                 core = read_of(root, cpu, "topology/thread_siblings_list"),
                 capacity = read_of(root, cpu, "cpu_capacity");
    return (found_cpu){
        {.os_index = cpu,
         .node = (unsigned)BE_MAX(0, package),
         .kind = capacity > 0 ? (unsigned)BE_MAX(0, FULL_CAPACITY - capacity) / CAPACITY_STEP : 0},
        {package, read_of(root, cpu, "cache/index3/shared_cpu_list"), core < 0 ? cpu : core, cpu}};
}

static int by_levels(const void *left, const void *right) {
    const double *a = ((const found_cpu *)left)->levels, *b = ((const found_cpu *)right)->levels;
    size_t level = 0;
    while (level < 3 && a[level] == b[level])
        level++;
    return (a[level] > b[level]) - (a[level] < b[level]);
}

bool be_topology_read(be_topology *topology, const be_mask *mask, const char *root) {
    const unsigned count = be_mask_count(mask);
    found_cpu *all = calloc(count, sizeof *all);
    *topology =
        (be_topology){.real = true, .cpu_count = count, .cpus = calloc(count, sizeof(be_cpu))};
    if (!all || !topology->cpus) {
        free(all), free(topology->cpus);
        return false;
    }
    for (unsigned cpu = 0, at = 0; at < count; cpu++)
        if (be_mask_has(mask, cpu))
            all[at++] = read_cpu(root, cpu);
    qsort(all, count, sizeof *all, by_levels);
    for (unsigned i = 0; i < count; i++) {
        topology->cpus[i] = all[i].cpu;
        if (i && all[i].levels[2] == all[i - 1].levels[2])
            topology->cpus[i].sibling = topology->cpus[i - 1].sibling + 1;
    }
    free(all);
    return true;
}
