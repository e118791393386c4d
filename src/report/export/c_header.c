#include "report/export/c_header.h"

#include "report/export/source_text.h"
#include "report/pragma.h"
#include "runtime/machine/placement.h"
#include "stats/decide.h"

#include <stdlib.h>
#include <string.h>

static void write_function(FILE *out, const be_tuning *tuning) {
    fprintf(
        out, "\n/* Tuned up to %s, with a gap of %s between calls and a %s cache.\n * Machine: ",
        be_format_count((double)be_tuning_largest(tuning)).text,
        be_format_ns(tuning->key.pattern.gap_ns).text, be_cache_names[tuning->key.pattern.cache]);
    be_write_string(out, tuning->key.machine.text);
    fputs("\n * Parameters: ", out);
    be_write_string(out, tuning->key.parameters.text);
    fprintf(out,
            " */\nstatic inline const breakeven_choice *breakeven_pick_%s(unsigned long long size) "
            "{\n    static const breakeven_choice choices[] = {\n",
            be_identifier(tuning->key.workload).text);
    for (size_t range = 0; range < tuning->range_count; range++) {
        const be_config *config = &tuning->curves[tuning->picks[range]].config;
        if (be_wait_of(config) != BE_WAIT_DEFAULT || be_launching_of(config) != BE_LAUNCH_DEFAULT)
            fprintf(out, "        /* With the plan options wait = \"%s\" and launch = \"%s\": */\n",
                    be_wait_names[be_wait_of(config)], be_launch_names[be_launching_of(config)]);
        fputs("        {", out);
        be_write_string(out, config->executor);
        fprintf(out, ", %u, %u, \"%s\", ", config->threads, config->streams,
                be_pin_names[config->pin]);
        be_write_string(out, config->memory);
        fprintf(out, ", %lluULL},\n", (unsigned long long)config->chunk);
    }
    fputs("    };\n", out);
    for (size_t range = 1; range < tuning->range_count; range++)
        fprintf(out, "    if (size < %lluULL)\n        return &choices[%zu];\n",
                (unsigned long long)tuning->froms[range], range - 1);
    fprintf(out, "%s    return &choices[%zu];\n}\n",
            tuning->range_count == 1 ? "    (void)size;\n" : "", tuning->range_count - 1);
}

static void write_steps(FILE *out, const be_tuning *pragma, const char *name, bool chunks) {
    fprintf(out, "static inline int breakeven_omp_%s_%s(unsigned long long n) {\n    (void)n;\n",
            chunks ? "chunk" : "threads", name);
    for (size_t range = pragma->range_count; range-- > 0;) {
        const be_config *config = &pragma->curves[pragma->picks[range]].config;
        if (range)
            fprintf(out, "    if (n >= %lluULL)\n    ", (unsigned long long)pragma->froms[range]);
        fprintf(out, "    return %d;\n",
                (int)(chunks ? BE_MIN(BE_MAX(1, config->chunk), INT_MAX) : config->threads));
    }
    fputs("}\n", out);
}

static void write_pragma(FILE *out, const be_tuning *pragma) {
    const be_text name = be_identifier(pragma->key.workload);
    const uint64_t largest = be_tuning_largest(pragma), threshold = be_pragma_threshold(pragma);
    const be_config *widest = be_pragma_config(pragma, largest);
    const bool chunks = widest && widest->chunk;
    fprintf(
        out,
        "\n/* For an OpenMP loop over n items. With the threads that suit the largest size:\n *    "
        " %s\n"
        " * With those that suit each size:\n"
        " *     #pragma omp parallel for if(n >= BREAKEVEN_OMP_FROM_%s) "
        "num_threads(breakeven_omp_threads_%s(n)) schedule(BREAKEVEN_OMP_SCHEDULE_%s(n))\n"
        " * A false if() still enters the runtime, so give the shortest loops a plain copy. */\n",
        be_pragma_text(pragma, largest).text, name.text, name.text, name.text);
    fprintf(out, "#define BREAKEVEN_OMP_FROM_%s %lldLL\n", name.text,
            threshold ? (long long)threshold : LLONG_MAX);
    fprintf(out,
            chunks ? "#define BREAKEVEN_OMP_SCHEDULE_%s(n) dynamic, breakeven_omp_chunk_%s(n)\n"
                   : "#define BREAKEVEN_OMP_SCHEDULE_%s(n) static\n%.0s",
            name.text, name.text);
    write_steps(out, pragma, name.text, false);
    if (chunks)
        write_steps(out, pragma, name.text, true);
}

be_status be_write_c_header(const be_tuning *const *tunings, size_t count, FILE *out,
                            be_error *error) {
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < i; k++)
            if (strcmp(be_identifier(tunings[i]->key.workload).text,
                       be_identifier(tunings[k]->key.workload).text) == 0)
                return BE_FAIL(error, BE_FAILED,
                               "the workloads '%s' and '%s' would have the same name in C",
                               tunings[k]->key.workload, tunings[i]->key.workload);
    be_tuning *pragma = malloc(sizeof *pragma);
    if (!pragma)
        return BE_NO_MEMORY(error);
    fputs(
        "/* Written by `breakeven export --format c`. */\n"
        "#ifndef BREAKEVEN_TUNED_H\n#define BREAKEVEN_TUNED_H\n\n"
        "typedef struct breakeven_choice {\n"
        "    const char *executor;\n"
        "    unsigned threads, streams; /* streams is 0 if the GPU is not used */\n"
        "    const char *pin, *memory;\n"
        "    /* The items that a thread draws, or a stream takes, at once. With 0 nothing is\n"
        "     * drawn: each thread gets one equal range, and the GPU's cut is breakeven's own. */\n"
        "    unsigned long long chunk;\n"
        "} breakeven_choice;\n",
        out);
    for (size_t i = 0; i < count; i++) {
        write_function(out, tunings[i]);
        if (be_decide_pragma(tunings[i], pragma))
            write_pragma(out, pragma);
    }
    free(pragma);
    fputs("\n#endif\n", out);
    return BE_OK;
}
