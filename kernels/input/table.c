#include "kernels/input/table.h"

#include "kernels/input/header.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

typedef struct place {
    uint64_t line; /* 0: nowhere */
    size_t column;
} place;

typedef struct table {
    be_table_reader *reader;
    be_row_reader rows;
    be_table_header header;
    be_table_row row;
    uint64_t count, total_line; /* of rows so far; the last that is labelled as a total */

    be_row_shape shape; /* of the first row */
    place first_odd;    /* row that is not plain, with its number of fields */

    /* The columns from the first to the last that has a name or a value, and the empty cells that
     * are nearest to them on each side. */
    size_t filled_from, filled_to;
    place left, right;
} table;

/* A delimiter inside a value moves all that follows it. So every row must have the header's fields,
 * or else all must differ from it in the same way. If no row fits, it may have been a title. */
static be_status check_shape(table *t, be_error *error) {
    const be_row_shape shape = be_shape_of(&t->header, &t->row, t->rows.delimiter, ++t->count);
    const place here = {t->row.line, t->row.count};
    t->shape = t->count == 1 ? shape : t->shape;
    if (shape != BE_ROW_PLAIN && !t->first_odd.line)
        t->first_odd = here;
    if (shape == t->shape && (shape != BE_ROW_MISFIT || !t->header.certain))
        return BE_OK;
    const place odd = shape == BE_ROW_MISFIT ? here : t->first_odd;
    return BE_FAIL(
        error, BE_FAILED,
        "line %" PRIu64 ": it has %zu field%s, and the header %zu, on line %" PRIu64 "%s%s",
        odd.line, odd.column, odd.column == 1 ? "" : "s", t->header.row.count, t->header.row.line,
        odd.column > t->header.row.count ? ". Quote any value that holds the delimiter" : "",
        t->count == 1 ? ". If the header is only a title, put # before it" : "");
}

/* Delimiters may be left over before or after all the columns. Any other empty cell is refused. */
static be_status check_holes(table *t, size_t from, size_t to, be_error *error) {
    bool begun = false;
    for (size_t column = from; column < to; column++) {
        if (*be_field_at(&t->row, column)) {
            begun = true;
            t->filled_from = BE_MIN(t->filled_from, column);
            t->filled_to = BE_MAX(t->filled_to, column + 1);
        } else if (begun && (!t->right.line || column < t->right.column)) {
            t->right = (place){t->row.line, column};
        } else if (!begun && (!t->left.line || column > t->left.column)) {
            t->left = (place){t->row.line, column};
        }
    }
    const place hole = t->left.line && t->left.column >= t->filled_from ? t->left
                       : t->right.column < t->filled_to                 ? t->right
                                                                        : (place){0};
    if (!hole.line)
        return BE_OK;
    const char *name = t->shape == BE_ROW_MISFIT
                           ? ""
                           : be_field_at(&t->header.row, hole.column - (t->shape == BE_ROW_NAMED));
    return BE_FAIL(error, BE_FAILED,
                   "line %" PRIu64
                   ": the field in column %zu%s is empty; fill it, or remove the row",
                   hole.line, hole.column + 1, *name ? be_textf(" ('%.40s')", name).text : "");
}

static bool is_total(const char *text) {
    static const char *const words[] = {"total",    "totals", "total:", "grand total",
                                        "subtotal", "sum",    "all"};
    for (size_t i = 0; i < BE_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

static be_status take_row(table *t, be_error *error) {
    const be_table_row *row = &t->row;
    BE_TRY(check_shape(t, error));
    const bool picked = t->header.column != BE_ALL_COLUMNS,
               named = t->shape == BE_ROW_NAMED ||
                       (t->shape != BE_ROW_MISFIT && t->header.row.width > 1);
    const size_t from = picked ? t->header.column : t->header.index,
                 to = picked ? from + 1 : row->count;
    if (t->count == 1 && (picked || named))
        t->filled_from = from,
        t->filled_to = picked ? to : t->header.row.width + (t->shape == BE_ROW_NAMED);
    BE_TRY(check_holes(t, from, to, error));
    be_cell_text cell = {.text = row->text,
                         .line = row->line,
                         .kind = picked || named || strchr(row->text, '"') ? BE_ONE_VALUE
                                 : strchr("\t;", t->rows.delimiter) && t->rows.split > 1 &&
                                         row->width > 1
                                     ? BE_LIKELY_VALUE
                                     : BE_LOOSE_LINE,
                         .delimiter = t->rows.delimiter,
                         .has_columns = named && !picked,
                         .cut_short = t->rows.source.cut_short};
    if (cell.kind == BE_LOOSE_LINE)
        return t->reader->take(t->reader->context, &cell, error);
    for (size_t column = 0; column < row->count; column++) {
        cell.text = row->fields[column];
        const bool wanted = column >= from && column < to;
        t->total_line = !wanted && is_total(cell.text) ? row->line : t->total_line;
        if (*cell.text && wanted)
            BE_TRY(t->reader->take(t->reader->context, &cell, error));
        else if (*cell.text && t->reader->glance)
            t->reader->glance(t->reader->context, &cell);
    }
    return BE_OK;
}

static be_status read_rows(table *t, be_error *error) {
    BE_TRY(be_read_header(&t->rows, t->reader->column, &t->header, &t->row, error));
    do
        BE_TRY(take_row(t, error));
    while (be_rows_next(&t->rows, &t->row));
    if (!t->filled_to)
        return be_header_alone(&t->header.skipped, error);
    const be_text total =
        be_textf("read line %" PRIu64 " as data, though it is labelled as a total", t->total_line);
    t->reader->note =
        be_join_notes(be_join_notes(be_header_note(&t->header.skipped), t->header.doubt),
                      t->total_line ? total : (be_text){""});
    return BE_OK;
}

be_status be_read_table(FILE *file, be_table_reader *reader, be_error *error) {
    table *t = calloc(1, sizeof *t);
    if (!t)
        return BE_NO_MEMORY(error);
    be_error trouble;
    t->reader = reader, t->filled_from = SIZE_MAX;
    be_source *source = &t->rows.source;
    be_status status = source->status = be_rows_open(&t->rows, file, reader->limit_bytes, &trouble);
    if (status == BE_OK)
        status = read_rows(t, error);
    if (source->status != BE_OK)
        status = BE_FAIL(error, source->status, "%s", trouble.message);
    be_rows_close(&t->rows);
    be_table_row_free(&t->row), be_table_row_free(&t->header.row);
    free(t);
    return status;
}
