/* Which file an address belongs to. The kernel is asked, since the dynamic linker would take a
 * lock, and knows a library only by the name that it was opened with. */
#include "probe/mappings.h"

#include "probe/identity.h"
#include "probe/process.h"

#include <stdlib.h>

static atomic_uint newest;

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
static bool take_line(const char *line, uint64_t address, be_probe_mapping *mapping) {
    char *rest;
    mapping->start = strtoull(line, &rest, 16);
    mapping->end = strtoull(rest + 1, &rest, 16);
    if (address < mapping->start || address >= mapping->end)
        return false;
    mapping->offset = strtoull(rest + sizeof " r-xp", &rest, 16);
    const char *path = strchrnul(rest, '/');
    memmove(mapping->path, path, strlen(path) + 1);
    return true;
}

/* The mapping's path holds each line in turn, which spares the thread's stack. */
static void ask_kernel(uint64_t address, be_probe_mapping *mapping) {
    const long file = be_raw_open("/proc/thread-self/maps");
    char bytes[1024], *line = mapping->path;
    size_t length = 0;
    bool found = false;
    for (size_t count; !found && (count = be_raw_read(file, bytes, sizeof bytes));) {
        for (size_t i = 0; !found && i < count; i++) {
            if (bytes[i] == '\n') {
                line[length] = '\0', length = 0;
                found = take_line(line, address, mapping);
            } else if (length + 1 < sizeof mapping->path) {
                line[length++] = bytes[i];
            }
        }
    }
    be_raw_close(file);
    if (!found)
        mapping->start = address, mapping->end = address + 1, *line = '\0';
}

uint32_t be_mapping_at(uint64_t address, uint32_t generation) {
    be_probe_mapping *all = be_probe.table->mappings;
    for (uint32_t at = newest; at && all[at - 1].generation == generation; at = all[at - 1].next)
        if (all[at - 1].start <= address && address < all[at - 1].end)
            return at;
    const uint32_t number = be_claim(&be_probe.table->mapping_count, BE_MOST_MAPPINGS);
    if (!number)
        return 0;
    be_probe_mapping *mapping = &all[number - 1];
    ask_kernel(address, mapping);
    mapping->identity = be_module_identity(mapping->path);
    mapping->generation = generation;
    mapping->next = newest;
    while (!atomic_compare_exchange_weak(&newest, &mapping->next, number))
        continue;
    return number;
}
