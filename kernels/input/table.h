/* The cells of a table that hold its data: those below its titles and header, in the column that
 * was asked for, or else in all but an index. */
#ifndef BE_KERNELS_INPUT_TABLE_H
#define BE_KERNELS_INPUT_TABLE_H

#include "kernels/input/source.h"

typedef enum be_cell_kind {
    BE_ONE_VALUE,    /* whatever commas or spaces it holds, as quotes or a header show */
    BE_LIKELY_VALUE, /* it stands between tabs or semicolons */
    BE_LOOSE_LINE    /* a whole line, in which nothing shows where the values end */
} be_cell_kind;

typedef struct be_cell_text {
    char *text; /* never empty; the reader's callback may change it */
    uint64_t line;
    be_cell_kind kind;
    char delimiter;
    bool has_columns; /* one could have been picked */
    bool cut_short;   /* the file ends in its line, with no newline */
} be_cell_text;

typedef struct be_table_reader {
    const char *column; /* a name in any letter case, a number from 1, or NULL */
    uint64_t limit_bytes;
    be_status (*take)(void *context, const be_cell_text *cell, be_error *error);
    void (*glance)(void *context, const be_cell_text *cell); /* optional: at the other columns */
    void *context;
    be_text note; /* out: what was skipped */
} be_table_reader;

/* A file without data is a failure. */
be_status be_read_table(FILE *file, be_table_reader *reader, be_error *error);

#endif
