#include "report/pragma.h"

#include "runtime/executor.h"

static bool is_parallel(const be_tuning *pragma, size_t range) {
    return pragma->picks[range] != 0;
}

/* A lead that ends again is no threshold, unless it is the only one. */
uint64_t be_pragma_threshold(const be_tuning *pragma) {
    size_t range = pragma->range_count;
    while (range > 0 && !is_parallel(pragma, range - 1))
        range--;
    if (range == 0)
        return 0;
    while (range > 0 && is_parallel(pragma, range - 1))
        range--;
    return BE_MAX(1, pragma->froms[range]);
}

const be_config *be_pragma_config(const be_tuning *pragma, uint64_t size) {
    const be_config *found = NULL;
    size = BE_MAX(size, be_pragma_threshold(pragma));
    for (size_t range = 0; range < pragma->range_count && pragma->froms[range] <= size; range++)
        if (is_parallel(pragma, range))
            found = &pragma->curves[pragma->picks[range]].config;
    return found;
}

static be_text schedule_of(const be_config *config) {
    return be_executor_of(config)->schedule(config);
}

be_text be_pragma_text(const be_tuning *pragma, uint64_t size) {
    const be_config *config = be_pragma_config(pragma, size);
    return config ? be_textf("#pragma omp parallel for if(n >= %llu) num_threads(%u) schedule(%s)",
                             (unsigned long long)be_pragma_threshold(pragma), config->threads,
                             schedule_of(config).text)
                  : be_textf("no pragma pays at any size that was tuned");
}

json_t *be_pragma_to_json(const be_tuning *pragma, uint64_t size) {
    const be_config *config = be_pragma_config(pragma, size);
    return json_pack("{so si ss}", "threshold", be_json_size(be_pragma_threshold(pragma)),
                     "num_threads", config ? (int)config->threads : 1, "schedule",
                     config ? schedule_of(config).text : "static");
}
