#include "kernels/input/header.h"

#include "base/numeral.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

enum { JUDGED_WORDS = 64 };

/* "Run 3 of 5" and "2024 results" are titles. "12 kg" and "1 2 x 4" are numbers gone wrong. */
static bool is_words(const be_table_row *row, size_t from, size_t to, be_text *word) {
    static const char breaks[] = " \t\f\v\n,;\"";
    size_t words = 0, plain = 0, numbers = 0;
    be_text first = {""};
    *word = first;
    for (size_t column = from; column < to; column++) {
        for (const char *at = be_field_at(row, column);
             *(at += strspn(at, breaks)) && words < JUDGED_WORDS; words++) {
            const be_text next = be_textf("%.*s", (int)strcspn(at, breaks), at);
            const bool number = be_is_number(next.text);
            at += strcspn(at, breaks);
            first = words ? first : next;
            *word = *word->text || number ? *word : next;
            numbers += number, plain += !number && be_is_plain_word(next.text);
        }
    }
    if (!be_is_number(first.text))
        return be_is_plain_word(first.text) || plain > numbers;
    const bool year = strspn(first.text, "0123456789") == 4 && !first.text[4];
    return plain > numbers || (plain == numbers && year);
}

/* pandas calls columns that have no names 0, 1, 2. */
static bool counts_up(const be_table_row *row, size_t from) {
    for (size_t column = from; column < row->width; column++)
        if (strcmp(row->fields[column], be_textf("%zu", column - from).text) != 0)
            return false;
    return row->width > from;
}

static size_t count_unnamed(const be_table_row *row) {
    size_t count = 0;
    while (count < row->width &&
           (!*row->fields[count] || strncmp(row->fields[count], "Unnamed: 0", 10) == 0))
        count++;
    return count < row->width ? count : 0;
}

/* How many columns have this name in any letter case; *column is the first. */
static size_t find_name(const be_table_row *row, const char *name, size_t *column) {
    wchar_t wanted[256] = {0}, own[256] = {0};
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    name += strspn(name, "# ");
    const bool known = mbstowcs(wanted, name, BE_COUNT(wanted)) < BE_COUNT(wanted);
    size_t found = 0;
    for (size_t at = row->width; at-- > 0;) {
        const char *text = row->fields[at] + strspn(row->fields[at], "# ");
        if (strcmp(text, name) == 0 ||
            (known && mbstowcs(own, text, BE_COUNT(own)) < BE_COUNT(own) &&
             wcscasecmp(wanted, own) == 0))
            found++, *column = at;
    }
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return found;
}

/* R quotes the names of rows and columns alike, and pandas prints a frame with its header indented.
 * Without quotes, R's row names are 1, 2, 3 or words. But a comma or a space may stand inside a
 * value, so they prove less. */
static bool has_row_name(const be_table_header *header, const be_table_row *row, char delimiter,
                         uint64_t number) {
    if (*header->row.text == '"' || (*header->row.text == ' ' && delimiter == ' '))
        return *header->row.text == '"' ? *row->text == '"' : *row->text != ' ';
    return header->certain && delimiter != ',' &&
           (strcmp(*row->fields, be_textf("%" PRIu64, number).text) == 0 ||
            (delimiter != ' ' && be_is_plain_word(*row->fields)));
}

be_row_shape be_shape_of(const be_table_header *header, const be_table_row *row, char delimiter,
                         uint64_t number) {
    const be_table_row *names = &header->row;
    if (!names->count || row->count == names->count)
        return names->count ? BE_ROW_PLAIN : BE_ROW_MISFIT;
    if (row->count >= names->width && row->width <= names->count)
        return BE_ROW_PADDED;
    return row->count == names->count + 1 && has_row_name(header, row, delimiter, number)
               ? BE_ROW_NAMED
               : BE_ROW_MISFIT;
}

typedef struct opening {
    be_row_reader *rows;
    be_table_header *header;
    const char *column;
    size_t position; /* from 1, if the column is a number; or 0 */
    bool named;      /* the header has the column's name */
    be_text names;   /* of the widest row that was skipped, for a message */
    size_t widest;
} opening;

/* A spreadsheet's #N/A is no comment. */
static bool is_comment(const be_table_row *row) {
    const char *start = row->text + strspn(row->text, " \t");
    return *start == '#' &&
           be_is_plain_word(be_textf("%.*s", (int)strcspn(start, " \t,;"), start).text);
}

/* Sets the header against a row that may be the first of the data. A # before the names is no
 * column, unless delimiters show that it stands above one. */
static void line_up(opening *o, const be_table_row *row) {
    be_table_header *header = o->header;
    be_table_row *names = &header->row;
    const char delimiter = o->rows->delimiter;
    if (names->width > 1 && strcmp(*names->fields, "#") == 0 &&
        (delimiter == ' ' || names->count == row->count + 1))
        names->fields++, names->count--, names->width--;
    header->certain = o->named || (names->width > 1 && o->rows->split && !is_comment(names) &&
                                   (delimiter != ' ' || o->column));
    const be_row_shape shape = be_shape_of(header, row, delimiter, 1);
    header->index = shape == BE_ROW_NAMED ? 1 : shape == BE_ROW_MISFIT ? 0 : count_unnamed(names);
    header->column = o->position ? o->position - 1 : BE_ALL_COLUMNS;
    if (o->named && find_name(names, o->column, &header->column))
        header->column += shape == BE_ROW_NAMED;
}

/* Below a header, a row of its shape is data, however spoilt, unless it too is nothing but names.
 * With a column, only that field can tell, since the others may be text. */
static bool is_data(const opening *o, const be_table_row *row, be_text *word) {
    const be_table_header *header = o->header;
    const size_t from = o->column ? header->column : header->index,
                 to = o->column ? from + 1 : row->count;
    if (is_comment(row) || (o->column && !o->named && !o->position))
        return false;
    if (o->named || row->width == 0)
        return true;
    if (o->column && from >= row->count)
        return header->certain && from < header->row.count;
    for (size_t at = from; header->certain && row->count == header->row.count && at < to; at++)
        if (*be_field_at(&header->row, at) &&
            (o->column || !*row->fields[at] || be_is_number(row->fields[at])))
            return true;
    const size_t unnamed = o->rows->split > 1 && !header->certain ? count_unnamed(row) : 0;
    return !is_words(row, from, to, word) && !(unnamed && counts_up(row, unnamed));
}

static be_status no_data(const opening *o, be_error *error) {
    if (o->column && !o->named && (!o->position || o->position > o->widest))
        return BE_FAIL(error, BE_FAILED, "it has no column '%.40s'; its columns are %s", o->column,
                       o->widest ? o->names.text : "none");
    return be_header_alone(&o->header->skipped, error);
}

/* It becomes the header, unless that has been found by the column's name. */
static be_status skip(opening *o, be_table_row *row, const char *word, be_error *error) {
    if (row->width > o->widest) {
        o->widest = row->width, o->names = (be_text){""};
        for (size_t column = 0; column < row->width && strlen(o->names.text) < 200; column++)
            be_text_add(&o->names, "%s'%.40s'", column ? ", " : "", row->fields[column]);
    }
    if (be_header_skip(&o->header->skipped, row->line, *word ? word : *row->fields, error) != BE_OK)
        return no_data(o, error);
    if (o->named)
        return BE_OK;
    const size_t found = o->column && (!o->position || o->position > row->count)
                             ? find_name(row, o->column, &(size_t){0})
                             : 0;
    if (found > 1)
        return BE_FAIL(error, BE_FAILED, "%zu columns are named '%.40s'; give --column a number",
                       found, o->column);
    o->named = found > 0;
    const be_table_row spare = o->header->row;
    o->header->row = *row, *row = spare;
    return BE_OK;
}

/* Names can be numbers, such as years. */
static be_text doubt_about(const opening *o, const be_table_row *first) {
    const be_table_header *header = o->header;
    if (o->column && be_shape_of(header, first, o->rows->delimiter, 1) == BE_ROW_NAMED)
        return be_textf("took column 1 for row names, since the header has one field fewer");
    if (header->index && !o->column)
        return header->index > 1
                   ? be_textf("left out columns 1 to %zu, which have no name, as an index",
                              header->index)
                   : be_textf("left out column 1, which has no name, as an index");
    const char *own = be_field_at(first, header->column);
    const bool year = strlen(own) == 4 && strspn(own, "0123456789") == 4 &&
                      is_words(first, 0, first->count, &(be_text){""});
    return first->count != header->row.count && o->rows->split > 1 &&
                   (year || (first->width > 1 && counts_up(first, 0)))
               ? be_textf("read line %" PRIu64
                          " as data; if it holds the columns' names, remove it",
                          first->line)
               : (be_text){""};
}

be_status be_read_header(be_row_reader *rows, const char *column, be_table_header *header,
                         be_table_row *first, be_error *error) {
    opening o = {.rows = rows, .header = header, .column = column};
    if (column && !column[strspn(column, "0123456789")])
        o.position = strtoull(column, NULL, 10);
    while (be_rows_next(rows, first)) {
        be_text word = {""};
        line_up(&o, first);
        if (is_data(&o, first, &word)) {
            header->doubt = doubt_about(&o, first);
            return BE_OK;
        }
        BE_TRY(skip(&o, first, word.text, error));
    }
    return no_data(&o, error);
}
