#include "subjects/command/locate.h"

#include "base/file.h"

#include <dlfcn.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

typedef struct place {
    be_path file;
    int line;
    be_text function;
} place;

/* Several rows may share the body's first address, and the first of them is the pragma's. Clang
 * writes no index of addresses, so each unit is asked. */
static void find_line(Dwfl_Module *module, Dwarf_Addr address, place *found) {
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));) {
        Dwarf_Lines *lines;
        size_t count;
        if (dwarf_haspc(unit, address - bias) != 1 || dwarf_getsrclines(unit, &lines, &count) != 0)
            continue;
        for (size_t i = 0; i < count; i++) {
            Dwarf_Line *row = dwarf_onesrcline(lines, i);
            Dwarf_Addr at;
            bool ends;
            if (dwarf_lineaddr(row, &at) != 0 || at != address - bias ||
                dwarf_lineendsequence(row, &ends) != 0 || ends || !dwarf_linesrc(row, NULL, NULL))
                continue;
            found->file = be_pathf("%s", dwarf_linesrc(row, NULL, NULL));
            dwarf_lineno(row, &found->line);
            return;
        }
    }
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

/* GCC names a body after its function, as in "main._omp_fn.0". Older Clangs do not. */
static be_text function_at(Dwfl_Module *module, Dwarf_Addr address) {
    GElf_Off offset;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL);
    return name && offset < symbol.st_size
               ? demangled(be_textf("%.*s", (int)strcspn(name, "."), name))
               : (be_text){""};
}

static void ask_file(const be_probe_region *region, place *found) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module =
        session
            ? dwfl_report_elf(session, "", be_textf("%.*s", BE_PROBE_TEXT - 1, region->file).text,
                              -1, 0, true)
            : NULL;
    if (module && dwfl_report_end(session, NULL, NULL) == 0) {
        find_line(module, region->address, found);
        found->function = function_at(module, region->address);
        if (!*found->function.text)
            found->function = function_at(module, region->caller - 1);
    }
    dwfl_end(session);
}

/* Clang's own record knows the function even where that has been inlined. */
static void ask_source(const be_probe_region *region, place *found) {
    be_path source = be_pathf("%.*s", BE_PROBE_TEXT - 1, region->source);
    char *rest = source.text;
    strsep(&rest, ";");
    const char *file = strsep(&rest, ";"), *function = strsep(&rest, ";"),
               *line = strsep(&rest, ";");
    if (line && strtol(line, NULL, 10) > 0)
        *found = (place){be_pathf("%s", file), (int)strtol(line, NULL, 10),
                         *function ? be_textf("%s", function) : found->function};
}

json_t *be_locate_region(const be_probe_region *region) {
    place found = {0};
    ask_file(region, &found);
    ask_source(region, &found);
    return json_pack("{so? so so? so ss}", "file",
                     found.line ? be_json_text(found.file.text) : NULL, "line",
                     be_json_size((uint64_t)found.line), "function",
                     *found.function.text ? be_json_text(found.function.text) : NULL, "module",
                     be_json_text(be_pathf("%.*s", BE_PROBE_TEXT - 1, region->file).text),
                     "address", be_textf("0x%llx", (unsigned long long)region->address).text);
}
