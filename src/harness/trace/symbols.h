/* From an address in a program or a library to its function and its lines. */
#ifndef BE_HARNESS_TRACE_SYMBOLS_H
#define BE_HARNESS_TRACE_SYMBOLS_H

#include "base/json.h"
#include "probe/table.h"

typedef struct be_symbols {
    json_t *known; /* the answers so far */
    size_t count;
    struct be_open_module *modules;
    char *servers; /* what DEBUGINFOD_URLS was */
} be_symbols;

/* Until it is closed that variable is unset, so that libdw does not use the network. */
void be_symbols_open(be_symbols *symbols);
void be_symbols_close(be_symbols *symbols);

/* {key, address, symbol, function, lines}, which the symbols own. `lines` has a {file, line,
 * function} for the address, and one for each function that it is inlined into; with `entry`, only
 * that of the function that begins there. All that is unknown is missing or empty. */
const json_t *be_symbols_at(be_symbols *symbols, const be_probe_mapping *mapping, uint64_t address,
                            bool entry);

#endif
