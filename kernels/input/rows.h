/* A text file as rows of fields, split by libcsv at whichever delimiter the file turns out to use.
 */
#ifndef BE_KERNELS_INPUT_ROWS_H
#define BE_KERNELS_INPUT_ROWS_H

#include "kernels/input/source.h"

#include <csv.h>

/* It starts as zeros. */
typedef struct be_table_row {
    uint64_t line; /* its first */
    char *text;    /* as in the file */
    char **fields; /* without quotes, or the blanks around them */
    size_t count;
    size_t width; /* up to its last field that is not empty */
    be_bytes text_bytes, field_bytes, pointers;
} be_table_row;

void be_table_row_free(be_table_row *row);

/* Empty beyond the row's end. */
static inline const char *be_field_at(const be_table_row *row, size_t column) {
    return column < row->count ? row->fields[column] : "";
}

typedef struct be_row_reader {
    be_source source;
    char delimiter; /* a tab, ';', ',' or a space. Spaces in a row count as one */
    size_t split;   /* rows of the file's start that it splits into the usual number of fields */
    struct csv_parser parser;
    be_table_row *row;
    bool ended;
} be_row_reader;

/* Later failures are left in source.status and this error. Close it in any case. */
be_status be_rows_open(be_row_reader *rows, FILE *file, uint64_t limit_bytes, be_error *error);
void be_rows_close(be_row_reader *rows);

/* The next row that is not blank. False at the end, or after a failure. */
bool be_rows_next(be_row_reader *rows, be_table_row *row);

#endif
