/* A command to be tuned, as the user gave it. */
#ifndef BE_SUBJECTS_COMMAND_PROGRAM_H
#define BE_SUBJECTS_COMMAND_PROGRAM_H

#include "base/parse.h"
#include "harness/bench.h"
#include "records/space.h"

/* Lines for a shell, off the clock: before a setting's runs, before each run, and after each. */
typedef enum be_step { BE_SETUP, BE_PREPARE, BE_CLEANUP, BE_STEPS } be_step;

typedef struct be_program {
    char *const *words;       /* ends with NULL. They, and the next three, may hold placeholders */
    const char *const *lines; /* or else for each alternative a line for a shell, and then NULL */
    const char *steps[BE_STEPS]; /* each may be NULL */
    const char *input;           /* the name of its standard input, as it was given; or NULL */
    int input_file;              /* if not 0, that input, to be read from input_start on */
    off_t input_start;
    json_t *space;
    const char *const *conditions; /* that a setting must meet; ends with NULL */
    be_list sizes;
    const char *size_name; /* of their placeholder */
    bool every_size;       /* no budget was given, so the sizes outrank the usual one */
    const char *metric;    /* NULL: the clock */
    be_sense sense;
    bool regions, same_output;
    const be_list *ok_statuses; /* NULL: only 0 */
    double timeout_ns;
    bool stops_laggards; /* a run that is far behind on the clock cannot win, and may be stopped */
} be_program;

/* The best combination is sought at the largest of the sizes; 0 without any. */
static inline uint64_t be_program_size(const be_program *program) {
    return program->sizes.count ? program->sizes.values[program->sizes.count - 1] : 0;
}

#endif
