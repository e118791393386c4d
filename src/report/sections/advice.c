#include "report/sections/advice.h"

#include "runtime/machine/placement.h"

be_path be_run_command(const char *workload, const be_measurement *m) {
    const be_config *config = &m->config;
    be_text options = be_textf("--executor %s", config->executor);
    if (be_config_has(config, BE_TAKES_THREADS))
        be_text_add(&options, " --threads %u", config->threads);
    if (be_config_has(config, BE_TAKES_PLACEMENT))
        be_text_add(&options, " --pin %s", be_pin_names[config->pin]);
    if (be_config_has(config, BE_TAKES_STREAMS))
        be_text_add(&options, " --streams %u --memory %s", config->streams, config->memory);
    if (config->chunk)
        be_text_add(&options, " --chunk %llu", (unsigned long long)config->chunk);
    return be_pathf("breakeven run %s --size %llu --cache %s %s", workload,
                    (unsigned long long)m->size, be_case_of(m), options.text);
}
