/* A command to be tuned, as the user gave it. */
#ifndef BE_SUBJECTS_COMMAND_PROGRAM_H
#define BE_SUBJECTS_COMMAND_PROGRAM_H

#include "base/parse.h"
#include "harness/bench.h"
#include "records/space.h"

typedef struct be_program {
    char *const *words;  /* ends with NULL. They, and the next two, may hold placeholders */
    const char *prepare; /* for a shell, before each run; may be NULL */
    const char *input;   /* the name of its standard input, if that has placeholders; or NULL */
    int input_file;      /* otherwise a file that it is to read from input_start on; 0: none */
    off_t input_start;
    json_t *space;
    be_list sizes;
    bool every_size;    /* no budget was given, so the sizes outrank the usual one */
    const char *metric; /* NULL: the clock */
    bool higher, regions;
    double timeout_ns;
    bool stops_laggards; /* the timeout was not asked for */
} be_program;

#endif
