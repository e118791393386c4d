/* Of a site's callers, the nearest one that is the user's own is chosen. */
#include "harness/trace/locate.h"

#include "base/file.h"
#include "harness/trace/symbols.h"

#include <fnmatch.h>
#include <stdlib.h>

/* They only pass a call on. */
static const char runtimes[] =
    "*/@(libc|libpthread|libstdc++|libc++|libgcc_s|libgomp|libomp|libiomp5|libgfortran|libcuda|"
    "libcudart|libcupti|lib[at]san|ld)[-.]*|*/?(lib)python*([0-9.])?(.so*)|/memfd:*|";

static const char system_modules[] = "/lib?(64)/*|/usr/lib?(64)/*|/usr/local/cuda*";

static const char library_sources[] =
    "@(/usr|/opt|*/sysroot)/*include/*|*/include/@(c++|thrust|cub|cuda|crt|cccl)/*|"
    "*-linux/include/*|*/tmpxft_*|*.stub.c|/rustc/*|";

static const char library_symbols[] = "_Z?(N?(K))@(St|9__gnu_cxx|6thrust|3cub)*|cuda[A-Z]*|_Z*[0-9]"
                                      "cuda[A-Z]*|__cuda*|libcudart*|*__device_stub_*|_start";

static bool is_among(const char *patterns, const char *text) {
    return fnmatch(be_pathf("@(%s)", patterns).text, text, FNM_EXTMATCH) == 0;
}

/* How much a frame tells the user, from the least. */
typedef enum worth { NOTHING, RUNTIME, LIBRARY, OWN_MODULE, OWN_LINE } worth;

typedef struct choice {
    worth worth;
    const be_probe_mapping *mapping;
    const json_t *symbol, *line;
} choice;

typedef struct locator {
    const be_probe_table *table;
    be_symbols symbols;
    uint8_t *worth_of_mapping;
    json_t *library_files; /* whether each is one, since matching is slow */
    bool after_stub; /* nvcc's launch stub is called by a function that has the kernel's name */
} locator;

static bool is_library_file(locator *l, const char *file) {
    if (!json_object_get(l->library_files, file))
        json_object_set_new(l->library_files, file, json_boolean(is_among(library_sources, file)));
    return json_is_true(json_object_get(l->library_files, file));
}

static bool follows_stub(locator *l, const char *function) {
    const bool follows = l->after_stub;
    l->after_stub = strstr(function, "__device_stub_") != NULL;
    return follows || l->after_stub;
}

static choice look_at(locator *l, const be_probe_site *site, uint32_t depth, worth needed) {
    const be_probe_frame *frame = &site->frames[depth];
    if (!frame->mapping)
        return (choice){NOTHING, NULL, NULL, NULL};
    choice c = {l->worth_of_mapping[frame->mapping - 1], &l->table->mappings[frame->mapping - 1],
                NULL, NULL};
    if (c.worth < needed)
        return c;
    const bool body = site->region && depth == 0;
    c.symbol = be_symbols_at(&l->symbols, c.mapping, frame->address - !body, body);
    const json_t *lines = json_object_get(c.symbol, "lines"), *line;
    BE_JSON_EACH(line, lines) {
        if (!follows_stub(l, be_json_string_at(line, "function")) && c.worth == OWN_MODULE &&
            be_json_number_at(line, "line") > 0 &&
            !is_library_file(l, be_json_string_at(line, "file")))
            return (choice){OWN_LINE, c.mapping, c.symbol, line};
    }
    const char *symbol = be_json_string_at(c.symbol, "symbol");
    if (json_array_size(lines) || follows_stub(l, symbol) || is_among(library_symbols, symbol))
        c.worth = BE_MIN(c.worth, LIBRARY);
    return c;
}

/* The system's libraries are opened only if nothing better is found, as they can be large. */
static choice choose(locator *l, const be_probe_site *site) {
    choice best = {NOTHING, NULL, NULL, NULL};
    for (worth needed = OWN_MODULE; needed > best.worth; needed--) {
        l->after_stub = false;
        for (uint32_t depth = 0;
             depth < site->depth && best.worth < (needed == OWN_MODULE ? OWN_LINE : needed);
             depth++) {
            const choice c = look_at(l, site, depth, needed);
            if (c.worth >= needed && c.worth > best.worth)
                best = c;
        }
    }
    return best;
}

static json_t *text_or_null(const char *text) {
    return *text ? be_json_text(text) : json_null();
}

static json_t *place_to_json(choice c) {
    const char *file = be_json_string_at(c.line, "file"),
               *function = be_json_string_at(c.line, "function");
    const double line = be_json_number_at(c.line, "line");
    return json_pack("{so so so so ss so}", "file", text_or_null(file), "line",
                     be_json_size((uint64_t)line), "function",
                     text_or_null(*function ? function : be_json_string_at(c.symbol, "function")),
                     "module", be_json_text(c.mapping ? c.mapping->path : ""), "address",
                     be_json_string_at(c.symbol, "address"), "key",
                     be_json_text(c.line ? be_pathf("%s:%.0f", file, line).text
                                         : be_json_string_at(c.symbol, "key")));
}

/* Clang's own record knows the function even where that has been inlined. */
static void take_source(const be_probe_region *region, json_t *place) {
    be_path source = be_pathf("%s", region->source);
    char *rest = source.text;
    strsep(&rest, ";");
    const char *file = strsep(&rest, ";"), *function = strsep(&rest, ";"),
               *line = strsep(&rest, ";");
    if (line && strtol(line, NULL, 10) > 0)
        json_object_update_new(place, json_pack("{so sI so*}", "file", be_json_text(file), "line",
                                                (json_int_t)strtol(line, NULL, 10), "function",
                                                *function ? be_json_text(function) : NULL));
}

/* A region is known by its body, since a macro or a template can put several on one line. */
static json_t *place_of_region(locator *l, const be_probe_site *site) {
    choice body = look_at(l, site, 0, NOTHING);
    body.line = json_array_get(json_object_get(body.symbol, "lines"), 0);
    const choice user = l->table->regions_only ? body : choose(l, site);
    const bool own = user.symbol == body.symbol || user.worth < OWN_LINE;
    json_t *place = place_to_json(own ? body : user);
    /* Older Clangs do not name a body after its function. */
    if (json_is_null(json_object_get(place, "function")) && site->depth > 1)
        json_object_set_new(
            place, "function",
            text_or_null(be_json_string_at(look_at(l, site, 1, NOTHING).symbol, "function")));
    if (own)
        take_source(&l->table->regions[site->region - 1], place);
    json_object_set_new(place, "editable", json_boolean(own && user.worth == OWN_LINE));
    json_object_set_new(place, "key", json_string(be_json_string_at(body.symbol, "key")));
    return place;
}

json_t *be_locate_sites(const be_probe_table *table) {
    uint8_t worths[BE_MOST_MAPPINGS];
    for (uint32_t i = 0; i < table->mapping_count; i++) {
        const char *path = table->mappings[i].path;
        worths[i] = is_among(runtimes, path)         ? RUNTIME
                    : is_among(system_modules, path) ? LIBRARY
                                                     : OWN_MODULE;
    }
    locator l = {.table = table, .worth_of_mapping = worths, .library_files = json_object()};
    be_symbols_open(&l.symbols);
    json_t *places = json_array();
    for (const be_probe_site *site = table->sites; site < table->sites + table->site_count; site++)
        json_array_append_new(places, !site->process ? json_object()
                                      : site->region ? place_of_region(&l, site)
                                                     : place_to_json(choose(&l, site)));
    be_symbols_close(&l.symbols);
    json_decref(l.library_files);
    return places;
}
