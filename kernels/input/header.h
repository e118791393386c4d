/* The titles and the header above a table's data, and how a row's fields line up with that header.
 */
#ifndef BE_KERNELS_INPUT_HEADER_H
#define BE_KERNELS_INPUT_HEADER_H

#include "kernels/input/rows.h"

#define BE_ALL_COLUMNS SIZE_MAX

/* It starts as zeros. Free its row in any case. */
typedef struct be_table_header {
    be_header skipped;
    be_table_row row; /* the last that was skipped; without fields if none was */
    bool certain;     /* it names columns. Otherwise it may be a title */
    size_t column;    /* of the data's fields, the one that was asked for */
    size_t index;     /* those before this are an index, and have no name */
    be_text doubt;
} be_table_header;

/* Reads up to the first row of data. `column` is a name, a number from 1, or NULL. */
be_status be_read_header(be_row_reader *rows, const char *column, be_table_header *header,
                         be_table_row *first, be_error *error);

typedef enum be_row_shape {
    BE_ROW_MISFIT,
    BE_ROW_PLAIN,
    BE_ROW_PADDED, /* it differs from the header only in the empty fields at their ends */
    BE_ROW_NAMED   /* it starts with a name for which the header has no field, as in R */
} be_row_shape;

/* `number` counts the rows of data from 1. */
be_row_shape be_shape_of(const be_table_header *header, const be_table_row *row, char delimiter,
                         uint64_t number);

#endif
