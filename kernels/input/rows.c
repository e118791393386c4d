#include "kernels/input/rows.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_QUOTED_ROW = 16 << 20, COUNTED_WIDTHS = 256 };

/* How many rows have each number of fields. */
typedef struct census {
    size_t fields, rows, widths[COUNTED_WIDTHS];
    bool spaces, filled;
} census;

static void count_field(void *text, size_t length, void *context) {
    (void)text;
    census *c = context;
    c->fields += length > 0 || !c->spaces;
    c->filled |= length > 0;
}

static void count_row(int end, void *context) {
    (void)end;
    census *c = context;
    c->widths[BE_MIN(c->fields, COUNTED_WIDTHS - 1)] += c->filled;
    c->rows += c->filled;
    c->fields = 0, c->filled = false;
}

/* The rows that it splits into one same number of fields; none unless it splits half of all. */
static size_t rows_split_by(const be_source *source, char delimiter) {
    struct csv_parser parser;
    census c = {.spaces = delimiter == ' '};
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_parse(&parser, source->block + source->at, source->count - source->at, count_field,
              count_row, &c);
    csv_fini(&parser, count_field, count_row, &c);
    csv_free(&parser);
    size_t most = 0;
    for (size_t width = 2; width < COUNTED_WIDTHS; width++)
        most = BE_MAX(most, c.widths[width]);
    return 2 * (c.rows - c.widths[1]) >= c.rows ? most : 0;
}

/* Commas also stand inside numbers, so they give way to the other two. Spaces stand inside
 * anything. */
be_status be_rows_open(be_row_reader *rows, FILE *file, uint64_t limit_bytes, be_error *error) {
    *rows = (be_row_reader){.delimiter = ','};
    csv_init(&rows->parser, CSV_APPEND_NULL | CSV_EMPTY_IS_NULL);
    csv_set_blk_size(&rows->parser, 1 << 16);
    BE_TRY(be_source_open(&rows->source, file, limit_bytes, error));
    for (const char *next = "\t;, "; *next && !(*next == ' ' && rows->split); next++) {
        const size_t split = rows_split_by(&rows->source, *next);
        if (split > rows->split + (*next == ',' && rows->split > 1))
            rows->split = split, rows->delimiter = *next;
    }
    csv_set_delim(&rows->parser, (unsigned char)rows->delimiter);
    return BE_OK;
}

void be_rows_close(be_row_reader *rows) {
    csv_free(&rows->parser);
}

void be_table_row_free(be_table_row *row) {
    free(row->text_bytes.data), free(row->field_bytes.data), free(row->pointers.data);
}

/* The text is NULL for a field that is empty and has no quotes. */
static void take_field(void *text, size_t length, void *context) {
    be_row_reader *rows = context;
    be_source *source = &rows->source;
    if (source->status != BE_OK || (!text && rows->delimiter == ' '))
        return;
    source->status =
        be_bytes_append(&rows->row->field_bytes, text ? text : "", length + 1, source->error);
    rows->row->count++;
    rows->row->width = length ? rows->row->count : rows->row->width;
}

static void end_row(int end, void *context) {
    (void)end;
    ((be_row_reader *)context)->ended = true;
}

/* A row goes on over the end of a line inside quotes. */
static be_status read_row(be_row_reader *rows, be_table_row *row, be_error *error) {
    be_source *source = &rows->source;
    be_bytes *text = &row->text_bytes;
    row->count = row->width = text->count = row->field_bytes.count = 0;
    rows->row = row, rows->ended = false;
    for (size_t from = 0;
         !rows->ended && from <= LONGEST_QUOTED_ROW && be_source_line(source, text);
         from = text->count) {
        row->line = from ? row->line : source->line;
        if (csv_parse(&rows->parser, text->data + from, text->count - from, take_field, end_row,
                      rows) < text->count - from)
            return BE_NO_MEMORY(error);
        rows->ended |= !from && !memchr(text->data, '"', text->count);
    }
    BE_TRY(source->status);
    if (text->count && !rows->ended)
        return BE_FAIL(error, BE_FAILED, "line %" PRIu64 ": a quote is never closed", row->line);
    const size_t bytes = row->count * sizeof *row->fields;
    return bytes > row->pointers.capacity ? be_bytes_reserve(&row->pointers, bytes, error) : BE_OK;
}

/* pandas and R write a lone missing value as "". */
bool be_rows_next(be_row_reader *rows, be_table_row *row) {
    do {
        rows->source.status = read_row(rows, row, rows->source.error);
        if (rows->source.status != BE_OK || !rows->ended)
            return false;
    } while (row->width == 0 && row->count != 1);
    row->text = (char *)row->text_bytes.data;
    row->text[row->text_bytes.count - 1] = '\0';
    row->fields = (char **)row->pointers.data;
    char *field = (char *)row->field_bytes.data;
    for (size_t i = 0; i < row->count; field += strlen(field) + 1)
        row->fields[i++] = field;
    return true;
}
