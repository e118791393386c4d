#include "kernels/input/source.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MOST_HEADER_LINES = 100 };

static bool refill(be_source *source) {
    source->at = 0;
    source->count = fread(source->block, 1, sizeof source->block, source->file);
    source->read_bytes += source->count;
    if (ferror(source->file))
        source->status = BE_FAIL(source->error, BE_FAILED, "%s", strerror(errno));
    else if (source->read_bytes > source->limit_bytes)
        source->status = be_too_large(source->limit_bytes, source->error);
    return source->count > 0 && source->status == BE_OK;
}

static bool starts_with(const be_source *source, const char *mark) {
    return source->count >= strlen(mark) && memcmp(source->block, mark, strlen(mark)) == 0;
}

be_status be_source_open(be_source *source, FILE *file, uint64_t limit_bytes, be_error *error) {
    *source =
        (be_source){.file = file, .limit_bytes = limit_bytes, .previous = '\n', .error = error};
    BE_TRY(be_check_file_size(file, limit_bytes, error));
    refill(source);
    if (starts_with(source, "\xff\xfe") || starts_with(source, "\xfe\xff"))
        return BE_FAIL(error, BE_FAILED, "line 1: the text is UTF-16; save it as UTF-8");
    if (starts_with(source, "\xef\xbb\xbf"))
        source->at = 3;
    return source->status;
}

static int next_byte(be_source *source) {
    if (source->status != BE_OK || (source->at == source->count && !refill(source)))
        return EOF;
    return source->block[source->at++];
}

static int next_character(be_source *source) {
    int byte = next_byte(source);
    if (byte == '\n' && source->previous == '\r') {
        source->previous = '\n';
        byte = next_byte(source);
    }
    const bool line_start = source->previous == '\n' || source->previous == '\r';
    if (byte == EOF) {
        if (line_start || source->status != BE_OK)
            return EOF;
        source->cut_short = true;
        byte = '\n';
    }
    source->line += line_start;
    source->previous = byte;
    if (byte == '\0') {
        source->status = BE_FAIL(source->error, BE_FAILED,
                                 "line %" PRIu64 ": a zero byte, as in UTF-16 or binary data; save "
                                 "the file as UTF-8 text",
                                 source->line);
        return EOF;
    }
    return byte == '\r' ? '\n' : byte;
}

bool be_source_line(be_source *source, be_bytes *text) {
    char piece[512];
    for (int c = 0; c != '\n';) {
        size_t count = 0;
        for (; c != '\n' && count < sizeof piece; piece[count++] = (char)c)
            if ((c = next_character(source)) == EOF)
                return false;
        if ((source->status = be_bytes_append(text, piece, count, source->error)) != BE_OK)
            return false;
    }
    return true;
}

be_status be_header_skip(be_header *header, uint64_t line, const char *word, be_error *error) {
    if (header->count++ == 0) {
        header->first_line = line;
        header->first_word = be_textf("%.40s", word);
    }
    header->last_line = line;
    return header->count > MOST_HEADER_LINES ? be_header_alone(header, error) : BE_OK;
}

be_text be_header_note(const be_header *header) {
    if (header->count == 0)
        return (be_text){""};
    if (header->count == 1)
        return be_textf("skipped line %" PRIu64 " as a title or header", header->first_line);
    return be_textf("skipped lines %" PRIu64 " to %" PRIu64 " as a title or header",
                    header->first_line, header->last_line);
}

be_status be_header_alone(const be_header *header, be_error *error) {
    if (header->count == 0)
        return BE_FAIL(error, BE_FAILED, "it holds no numbers");
    return BE_FAIL(error, BE_FAILED,
                   "line %" PRIu64 ": '%s' is not a number, and no line of numbers follows%s",
                   header->first_line, header->first_word.text,
                   header->count > MOST_HEADER_LINES ? " within 100 lines" : "");
}

bool be_is_plain_word(const char *text) {
    static const char *const missing[] = {"nan", "inf", "infinity", "na", "n/a", "#n/a", "null"};
    for (size_t i = 0; i < BE_COUNT(missing); i++)
        if (strcasecmp(text + (*text == '-' || *text == '+'), missing[i]) == 0)
            return false;
    if (*text == '#' && strpbrk(text, "!?"))
        return false; /* a spreadsheet's #DIV/0! or #NAME? */
    const size_t before_digit = strcspn(text, "0123456789");
    for (size_t i = 0; i < before_digit; i++)
        if ((text[i] | 0x20) >= 'a' && (text[i] | 0x20) <= 'z')
            return true;
    return !text[before_digit];
}

be_text be_join_notes(be_text first, be_text second) {
    return be_textf("%s%s%s", first.text, *first.text && *second.text ? "; " : "", second.text);
}
