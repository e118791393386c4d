#include "harness/trace/symbols.h"

#include "base/text.h"
#include "probe/identity.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

static const char servers_variable[] = "DEBUGINFOD_URLS";

typedef struct be_open_module {
    uint64_t identity;
    Dwfl *session;
    Dwfl_Module *module;
} open_module;

void be_symbols_open(be_symbols *symbols) {
    const char *servers = getenv(servers_variable);
    *symbols = (be_symbols){.known = json_object(), .servers = servers ? strdup(servers) : NULL};
    unsetenv(servers_variable);
}

void be_symbols_close(be_symbols *symbols) {
    for (size_t i = 0; i < symbols->count; i++)
        dwfl_end(symbols->modules[i].session);
    if (symbols->servers)
        setenv(servers_variable, symbols->servers, 1);
    free(symbols->servers), free(symbols->modules);
    json_decref(symbols->known);
}

/* NULL if the file has been removed or replaced since it was loaded. */
static Dwfl_Module *module_of(be_symbols *symbols, const be_probe_mapping *mapping) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    for (size_t i = 0; i < symbols->count; i++)
        if (symbols->modules[i].identity == mapping->identity)
            return symbols->modules[i].module;
    open_module *all = mapping->identity && be_module_identity(mapping->path) == mapping->identity
                           ? reallocarray(symbols->modules, symbols->count + 1, sizeof *all)
                           : NULL;
    if (!all)
        return NULL;
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(session, "", mapping->path, -1, 0, true);
    dwfl_report_end(session, NULL, NULL);
    symbols->modules = all;
    all[symbols->count++] = (open_module){mapping->identity, session, module};
    return module;
}

/* As the module numbers its addresses. */
static Dwarf_Addr address_of(Dwfl_Module *module, uint64_t offset) {
    Elf *elf = module ? dwfl_module_getelf(module, &(GElf_Addr){0}) : NULL;
    GElf_Phdr part;
    for (int i = 0; elf && gelf_getphdr(elf, i, &part); i++)
        if (part.p_type == PT_LOAD && offset - part.p_offset < part.p_filesz)
            return offset - part.p_offset + part.p_vaddr;
    return offset;
}

/* GCC names a region's body after its function, as in "main._omp_fn.0". */
static be_text without_suffix(const char *name) {
    return be_textf("%.*s", (int)strcspn(name, "."), name);
}

/* C++'s own library knows how, and is there wherever such a program runs. */
static be_text demangled(be_text name) {
    void *library = strncmp(name.text, "_Z", 2) == 0
                        ? dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NODELETE)
                        : NULL;
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    if (!library)
        return name;
    *(void **)&demangle = dlsym(library, "__cxa_demangle");
    char *plain = demangle ? demangle(name.text, NULL, NULL, NULL) : NULL;
    name = plain ? be_textf("%s", plain) : name;
    free(plain);
    dlclose(library);
    return name;
}

static json_t *line_to_json(const char *file, int line) {
    return json_pack("{so si}", "file", be_json_text(file ? file : ""), "line", file ? line : 0);
}

/* Several rows may share a function's first address, and the first of them is a pragma's. */
static Dwarf_Line *first_row_at(Dwarf_Die *unit, Dwarf_Addr address) {
    Dwarf_Lines *rows;
    size_t count = 0;
    dwarf_getsrclines(unit, &rows, &count);
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        Dwarf_Addr at;
        bool ends;
        if (dwarf_lineaddr(row, &at) == 0 && at == address &&
            dwarf_lineendsequence(row, &ends) == 0 && !ends)
            return row;
    }
    return NULL;
}

static Dwarf_Word number_in(Dwarf_Die *entry, unsigned name) {
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &(Dwarf_Attribute){0}), &number);
    return number;
}

/* Names the function of the last line, and adds the line that it was inlined at. */
static void add_scope(Dwarf_Die *unit, Dwarf_Die *scope, json_t *lines) {
    const int tag = dwarf_tag(scope);
    Dwarf_Files *files;
    if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) && dwarf_diename(scope))
        json_object_set_new(json_array_get(lines, json_array_size(lines) - 1), "function",
                            be_json_text(without_suffix(dwarf_diename(scope)).text));
    if (tag == DW_TAG_inlined_subroutine && dwarf_getsrcfiles(unit, &files, NULL) == 0)
        json_array_append_new(
            lines, line_to_json(dwarf_filesrc(files, number_in(scope, DW_AT_call_file), NULL, NULL),
                                (int)number_in(scope, DW_AT_call_line)));
}

/* From the innermost out. libdw's own search misses a function that is described within another,
 * as a region's body or a lambda is. */
// NOLINTNEXTLINE(misc-no-recursion): the description is a tree
static bool add_scopes(Dwarf_Die *unit, Dwarf_Die *parent, Dwarf_Addr address, json_t *lines) {
    Dwarf_Die child;
    for (int none = dwarf_child(parent, &child); !none; none = dwarf_siblingof(&child, &child)) {
        const bool holds = dwarf_haspc(&child, address) == 1;
        if (!holds && dwarf_tag(&child) == DW_TAG_inlined_subroutine)
            continue;
        const bool within = add_scopes(unit, &child, address, lines);
        if (holds)
            add_scope(unit, &child, lines);
        if (holds || within)
            return true;
    }
    return false;
}

/* Clang writes no index of addresses, so each unit is asked. */
static json_t *lines_at(Dwfl_Module *module, Dwarf_Addr address, bool entry) {
    json_t *lines = json_array();
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));) {
        Dwarf_Line *row = dwarf_haspc(unit, address - bias) != 1 ? NULL
                          : entry ? first_row_at(unit, address - bias)
                                  : dwarf_getsrc_die(unit, address - bias);
        int line;
        if (dwarf_lineno(row, &line) != 0)
            continue;
        json_array_append_new(lines, line_to_json(dwarf_linesrc(row, NULL, NULL), line));
        if (!entry)
            add_scopes(unit, unit, address - bias, lines);
        break;
    }
    return lines;
}

const json_t *be_symbols_at(be_symbols *symbols, const be_probe_mapping *mapping, uint64_t address,
                            bool entry) {
    const uint64_t offset = address - mapping->start + mapping->offset;
    const be_text key = be_textf("%llx %llx %d", (unsigned long long)mapping->identity,
                                 (unsigned long long)offset, entry);
    json_t *found = json_object_get(symbols->known, key.text);
    if (found)
        return found;
    Dwfl_Module *module = module_of(symbols, mapping);
    const Dwarf_Addr own = address_of(module, offset);
    GElf_Off within;
    GElf_Sym symbol;
    const char *name =
        module ? dwfl_module_addrinfo(module, own, &within, &symbol, NULL, NULL, NULL) : NULL;
    const be_text plain = without_suffix(name && within < symbol.st_size ? name : "");
    found = json_pack("{ss ss so so so}", "key", key.text, "address",
                      be_textf("0x%llx", (unsigned long long)own).text, "symbol",
                      be_json_text(plain.text), "function", be_json_text(demangled(plain).text),
                      "lines", lines_at(module, own, entry));
    json_object_set_new(symbols->known, key.text, found);
    return found;
}
