/* A process may hold several OpenMP runtimes, such as a renamed libgomp that a Python wheel brings.
 * A region must go to the one that its module's other calls go to, or each thread of the team takes
 * itself for the only one. The modules' tables are read here directly, since dlsym would wait for
 * ever in a region that a library's constructor runs. */
#include "probe/binding.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF keeps addresses as numbers */

typedef struct dl_phdr_info module;

static bool holds(const module *m, uintptr_t address) {
    for (const ElfW(Phdr) *part = m->dlpi_phdr; part < m->dlpi_phdr + m->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && address - m->dlpi_addr - part->p_vaddr < part->p_memsz)
            return true;
    return false;
}

static uintptr_t dynamic_value(const module *m, ElfW(Sxword) tag) {
    for (const ElfW(Phdr) *part = m->dlpi_phdr; part < m->dlpi_phdr + m->dlpi_phnum; part++)
        for (const ElfW(Dyn) *entry = (void *)(m->dlpi_addr + part->p_vaddr);
             part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    return 0;
}

/* The linker has relocated the addresses of some modules' tables, and not of others. */
static const void *dynamic_table(const module *m, ElfW(Sxword) tag) {
    const uintptr_t value = dynamic_value(m, tag);
    return (void *)(value && value < m->dlpi_addr ? value + m->dlpi_addr : value);
}

/* A lookup in the module's GNU hash table. */
static uintptr_t definition(const module *m, const char *name) {
    const uint32_t *header = dynamic_table(m, DT_GNU_HASH);
    if (!header || !header[0])
        return 0;
    const ElfW(Sym) *symbols = dynamic_table(m, DT_SYMTAB);
    const char *names = dynamic_table(m, DT_STRTAB);
    const uint32_t *buckets = (const void *)((const ElfW(Addr) *)(header + 4) + header[2]),
                   *chain = buckets + header[0];
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++)
        hash = hash * 33 + (unsigned char)*at;
    for (uint32_t i = buckets[hash % header[0]]; i; i = chain[i - header[1]] & 1 ? 0 : i + 1)
        if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0)
            return m->dlpi_addr + symbols[i].st_value;
    return 0;
}

/* Whether the linker has bound one of the user's OpenMP calls to this runtime. */
static bool is_bound_to(const module *user, const module *runtime) {
    static const ElfW(Sxword) tables[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const ElfW(Sym) *symbols = dynamic_table(user, DT_SYMTAB);
    const char *names = dynamic_table(user, DT_STRTAB);
    for (int i = 0; i < 2; i++) {
        const ElfW(Rela) *all = dynamic_table(user, tables[i][0]);
        for (size_t at = 0; at < dynamic_value(user, tables[i][1]) / sizeof *all; at++) {
            const char *name = names + symbols[ELF64_R_SYM(all[at].r_info)].st_name;
            if ((strncmp(name, "omp_", 4) == 0 || strncmp(name, "GOMP_", 5) == 0 ||
                 strncmp(name, "__kmpc_", 7) == 0) &&
                holds(runtime, *(const uintptr_t *)(user->dlpi_addr + all[at].r_offset)))
                return true;
        }
    }
    return false;
}

typedef struct search {
    uintptr_t address;
    const char *name;
    module user;
    uintptr_t found; /* the bound one, or else the first */
    int candidates;  /* 1 once the bound one is found */
} search;

static int find_user(module *m, size_t size, void *data) {
    (void)size;
    search *s = data;
    if (holds(m, s->address))
        s->user = *m;
    return s->user.dlpi_phnum;
}

static int find_runtime(module *m, size_t size, void *data) {
    (void)size;
    search *s = data;
    const uintptr_t function = holds(m, (uintptr_t)find_runtime) ? 0 : definition(m, s->name);
    const bool bound = function && is_bound_to(&s->user, m);
    s->found = bound || !s->found ? function : s->found;
    s->candidates = bound ? 1 : s->candidates + (function != 0);
    return bound;
}

/* A module that has made no OpenMP call yet will be bound by the linker's usual order: the global
 * libraries, and then its own. */
static void *as_linker_would(const search *s) {
    void *function = dlsym(RTLD_NEXT, s->name);
    void *library = !function && s->user.dlpi_name && *s->user.dlpi_name
                        ? dlopen(s->user.dlpi_name, RTLD_LAZY | RTLD_NOLOAD)
                        : NULL;
    if (library) {
        function = dlsym(library, s->name);
        BE_NEXT(dlclose)(library);
    }
    dlerror();
    return function;
}

be_function *be_bound_function(uintptr_t address, const char *name) {
    search s = {.address = address, .name = name};
    dl_iterate_phdr(find_user, &s);
    dl_iterate_phdr(find_runtime, &s);
    const uintptr_t function = s.candidates == 1 ? 0 : (uintptr_t)as_linker_would(&s);
    return (be_function *)(function ? function : s.found);
}

/* NOLINTEND(performance-no-int-to-ptr) */
