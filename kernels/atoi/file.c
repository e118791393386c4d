/* A user's records: one a line, or the cells of a column. */
#include "kernels/atoi/atoi.h"
#include "kernels/input/bytes.h"
#include "kernels/input/table.h"

#include <inttypes.h>

typedef struct loader {
    be_source source;
    be_bytes text, starts;
    be_header header;
    be_text note;
    uint64_t odd_count, first_odd_line; /* records that are more or less than a number */
} loader;

typedef enum line_kind { BLANK, WORDS, NUMBER, NUMBER_AND_MORE } line_kind;

static const unsigned char *skip_spaces(const unsigned char *text) {
    while (be_atoi_is_space(*text))
        text++;
    return text;
}

static line_kind kind_of(const unsigned char *line) {
    const unsigned char *start = skip_spaces(line);
    const unsigned char *digits = start + (*start == '-' || *start == '+'), *end = digits;
    while (*end >= '0' && *end <= '9')
        end++;
    if (end == digits)
        return *start == '\n' ? BLANK : WORDS;
    return *skip_spaces(end) == '\n' ? NUMBER : NUMBER_AND_MORE;
}

static be_status add_start(loader *in, uint64_t position, be_error *error) {
    const uint32_t start = (uint32_t)position;
    return be_bytes_append(&in->starts, &start, sizeof start, error);
}

static be_status add_record(loader *in, uint64_t start, uint64_t line, be_error *error) {
    if (kind_of(in->text.data + start) != NUMBER && in->odd_count++ == 0)
        in->first_odd_line = line;
    return add_start(in, start, error);
}

/* Keeps or drops the line that the text ends with. */
static be_status end_line(loader *in, uint64_t start, be_error *error) {
    const unsigned char *line = in->text.data + start;
    const line_kind kind = kind_of(line);
    const be_text opening =
        kind == WORDS && in->starts.count == 0
            ? be_textf("%.*s", (int)BE_MIN(in->text.count - start - 1, 40), line)
            : (be_text){""};
    if (kind == BLANK || (*opening.text && be_is_plain_word(opening.text))) {
        in->text.count = start;
        return kind == BLANK ? BE_OK
                             : be_header_skip(&in->header, in->source.line, opening.text, error);
    }
    return add_record(in, start, in->source.line, error);
}

static be_status read_records(loader *in, FILE *file, be_error *error) {
    /* One byte is kept for a last newline that may be missing. */
    BE_TRY(be_source_open(&in->source, file, UINT32_MAX - 1, error));
    for (uint64_t start = 0; be_source_line(&in->source, &in->text); start = in->text.count)
        BE_TRY(end_line(in, start, error));
    BE_TRY(in->source.status);
    in->note = be_header_note(&in->header);
    return in->starts.count ? BE_OK : be_header_alone(&in->header, error);
}

static be_status take_cell(void *context, const be_cell_text *cell, be_error *error) {
    loader *in = context;
    const uint64_t start = in->text.count;
    if (strchr(cell->text, '\n'))
        return BE_FAIL(error, BE_FAILED, "line %" PRIu64 ": a record cannot span lines",
                       cell->line);
    BE_TRY(be_bytes_append(&in->text, cell->text, strlen(cell->text), error));
    BE_TRY(be_bytes_append(&in->text, "\n", 1, error));
    return add_record(in, start, cell->line, error);
}

static be_status read_column(loader *in, FILE *file, const char *column, be_error *error) {
    be_table_reader table = {
        .column = column, .limit_bytes = UINT32_MAX - 1, .take = take_cell, .context = in};
    const be_status status = be_read_table(file, &table, error);
    in->note = table.note;
    return status;
}

be_status be_atoi_load(FILE *file, const char *name, be_input *input, be_error *error) {
    (void)name;
    loader in = {0};
    be_status status = input->column ? read_column(&in, file, input->column, error)
                                     : read_records(&in, file, error);
    if (status == BE_OK)
        status = add_start(&in, in.text.count, error);
    input->column = NULL;
    input->data[BE_ATOI_TEXT] = in.text.data;
    input->data[BE_ATOI_STARTS] = in.starts.data;
    BE_TRY(status);
    input->size = in.starts.count / sizeof(uint32_t) - 1;
    const be_text odd =
        be_textf("%" PRIu64 " record%s not just a whole number, the first on line %" PRIu64
                 "; by C's rules only leading digits count, and none give 0",
                 in.odd_count, in.odd_count == 1 ? " is" : "s are", in.first_odd_line);
    snprintf(input->note, sizeof input->note, "%s",
             be_join_notes(in.note, in.odd_count ? odd : (be_text){""}).text);
    return BE_OK;
}
