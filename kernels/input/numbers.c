/* A file has one decimal mark. The first number that has only one reading shows it, wherever that
 * stands. So from a number like 1.234 on, all wait until the mark is known. */
#include "kernels/input/numbers.h"

#include "base/numeral.h"
#include "kernels/input/commas.h"
#include "kernels/input/table.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct reader {
    be_number_fn *take;
    void *context;
    char mark;                       /* '.', ',' or 0 */
    uint64_t mark_line;              /* that shows it */
    uint64_t point_line, comma_line; /* where a column that is left out has that decimal mark */
    char usual_mark;                 /* for the file's delimiter */
    be_bytes waiting;                /* for each, its line and then its text */
    be_text doubt;                   /* one that has two readings, with a comma if any has */
    uint64_t doubt_line;
    be_commas commas, spaces;
} reader;

/* NULL if it is no number with this mark. Most need no rewriting. */
static const char *reading_of(const char *text, char mark, be_text *plain) {
    const char *point = strchr(text, '.');
    if ((mark == '.' || !point) && be_is_number(text))
        return text;
    return be_read_numeral(text, mark, plain) ? plain->text : NULL;
}

static be_status pass_on(reader *in, const char *number, uint64_t line, be_error *error) {
    if (in->take(in->context, number, line, error) == BE_OK)
        return BE_OK;
    be_error_prefix(error, "line %" PRIu64, line);
    return BE_FAILED;
}

static be_status settle_mark(reader *in, char mark, uint64_t mark_line, be_error *error) {
    in->mark = mark, in->mark_line = mark_line;
    for (uint64_t at = 0, line; at < in->waiting.count;) {
        memcpy(&line, in->waiting.data + at, sizeof line);
        const char *text = (const char *)in->waiting.data + at + sizeof line;
        BE_TRY(pass_on(in, reading_of(text, mark, &(be_text){""}), line, error));
        at += sizeof line + strlen(text) + 1;
    }
    in->waiting.count = 0;
    return BE_OK;
}

/* BE_UNAVAILABLE if it is no single number. */
static be_status take_number(reader *in, const char *text, uint64_t line, be_error *error) {
    be_text plain[2];
    const char *point = reading_of(text, '.', &plain[0]);
    if (point && in->mark == '.')
        return pass_on(in, point, line, error);
    const char *comma = reading_of(text, ',', &plain[1]);
    if (!point && !comma)
        return BE_UNAVAILABLE;
    if (!in->mark && !(point && comma))
        BE_TRY(settle_mark(in, point ? '.' : ',', line, error));
    if (point && comma && strpbrk(text, ".,") && !strchr(in->doubt.text, ',') &&
        (!in->doubt_line || strchr(text, ',')))
        in->doubt = be_textf("%.40s", text), in->doubt_line = line;
    if (!in->mark && in->doubt_line) {
        BE_TRY(be_bytes_append(&in->waiting, &line, sizeof line, error));
        return be_bytes_append(&in->waiting, text, strlen(text) + 1, error);
    }
    if (in->mark == ',' ? comma : point)
        return pass_on(in, in->mark == ',' ? comma : point, line, error);
    return BE_FAIL(error, BE_FAILED,
                   "line %" PRIu64 ": '%.40s' needs a decimal %s, but line %" PRIu64
                   " needs a decimal %s. A file can have only one",
                   line, text, point ? "point" : "comma", in->mark_line, point ? "comma" : "point");
}

static be_status not_a_number(const be_cell_text *cell, const char *text, be_error *error) {
    return BE_FAIL(error, BE_FAILED, "line %" PRIu64 ": '%.40s' is not a number%s", cell->line,
                   text,
                   strchr(text, ',')   ? "; write it like 1234.5, with no comma"
                   : cell->has_columns ? "; --column picks one column of a table"
                   : cell->cut_short   ? "; the file may have been cut off"
                                       : "");
}

/* A file may mix its separators. */
static be_status take_words(reader *in, const be_cell_text *cell, be_error *error) {
    static const char blanks[] = " \t\f\v", breaks[] = " \t\f\v,;";
    be_commas_look(&in->commas, cell->text, cell->line);
    be_commas_look(&in->spaces, cell->text, cell->line);
    for (char *word = cell->text + strspn(cell->text, breaks); *word;) {
        char *end = word + strcspn(word, breaks), *next = end + strspn(end, breaks);
        const char *separator = end + strspn(end, blanks);
        const bool hole =
            *next && separator < next && separator + 1 + strspn(separator + 1, blanks) < next;
        *end = '\0';
        const be_status status = take_number(in, word, cell->line, error);
        if (status != BE_OK)
            return status == BE_UNAVAILABLE ? not_a_number(cell, word, error) : status;
        if (hole)
            return BE_FAIL(error, BE_FAILED, "line %" PRIu64 ": the field after '%.40s' is empty",
                           cell->line, word);
        word = next;
    }
    return BE_OK;
}

static be_status take_cell(void *context, const be_cell_text *cell, be_error *error) {
    const be_status status = cell->kind == BE_LOOSE_LINE
                                 ? BE_UNAVAILABLE
                                 : take_number(context, cell->text, cell->line, error);
    if (status != BE_UNAVAILABLE)
        return status;
    return cell->kind == BE_ONE_VALUE ? not_a_number(cell, cell->text, error)
                                      : take_words(context, cell, error);
}

static void glance_at_cell(void *context, const be_cell_text *cell) {
    reader *in = context;
    if (in->mark || !strpbrk(cell->text, ".,") || (in->point_line && !strchr(cell->text, ',')))
        return;
    const bool point = reading_of(cell->text, '.', &(be_text){""}) != NULL,
               comma = reading_of(cell->text, ',', &(be_text){""}) != NULL;
    in->usual_mark = cell->delimiter == ';' ? ',' : '.';
    uint64_t *line = point ? &in->point_line : &in->comma_line;
    if (point != comma && strchr(cell->text, point ? '.' : ',') && !*line)
        *line = cell->line;
}

/* The other columns may hold any text, such as the list "8,16". So their mark is taken only if it
 * is the usual one for the delimiter. */
static be_status heed_other_columns(reader *in, be_error *error) {
    if (in->mark || !in->doubt_line || !in->point_line == !in->comma_line)
        return BE_OK;
    const char mark = in->point_line ? '.' : ',';
    if (mark == in->usual_mark)
        return settle_mark(in, mark, in->point_line + in->comma_line, error);
    return mark == '.'
               ? BE_OK
               : BE_FAIL(error, BE_FAILED,
                         "line %" PRIu64
                         ": '%s' is ambiguous, since another column seems to have a "
                         "decimal comma on line %" PRIu64
                         ". Write it with more or fewer decimals, or with no thousands separator",
                         in->doubt_line, in->doubt.text, in->comma_line);
}

/* Where nothing shows the mark, 1.234 is taken at its word. */
static be_status finish(reader *in, be_text *note, be_error *error) {
    BE_TRY(be_commas_settle(&in->commas, note, error));
    BE_TRY(be_commas_settle(&in->spaces, note, error));
    BE_TRY(heed_other_columns(in, error));
    const bool has_comma = strchr(in->doubt.text, ',') != NULL;
    if (!in->doubt_line || (in->mark == '.' && !has_comma))
        return BE_OK;
    if (!in->mark && has_comma)
        return BE_FAIL(error, BE_FAILED,
                       "line %" PRIu64 ": '%s' could have a decimal comma or a thousands "
                       "separator; write it like 1234.5, with no comma",
                       in->doubt_line, in->doubt.text);
    const be_text choice =
        in->mark ? be_textf("read '%s' by the decimal %s that line %" PRIu64 " shows",
                            in->doubt.text, in->mark == '.' ? "point" : "comma", in->mark_line)
                 : be_textf("'%s' on line %" PRIu64 " is ambiguous: its point is read as a decimal "
                            "point, and not as a thousands separator",
                            in->doubt.text, in->doubt_line);
    *note = be_join_notes(*note, choice);
    return settle_mark(in, '.', 0, error);
}

be_status be_read_numbers(FILE *file, const char *column, be_number_fn *take, void *context,
                          be_text *note, be_error *error) {
    reader in = {.take = take, .context = context, .commas.joint = ',', .spaces.joint = ' '};
    be_table_reader table = {.column = column,
                             .limit_bytes = BE_MAX_NUMBER_FILE_BYTES,
                             .take = take_cell,
                             .glance = glance_at_cell,
                             .context = &in};
    be_status status = be_read_table(file, &table, error);
    *note = table.note;
    if (status == BE_OK)
        status = finish(&in, note, error);
    free(in.waiting.data);
    return status;
}
