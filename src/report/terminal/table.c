/* Tables that fit a terminal. Where the columns are too wide together, cells go on in the next
 * line. */
#include "report/terminal/terminal.h"

#include "base/visible.h"

#include <ctype.h>

enum { MOST_COLUMNS = 16, MOST_WIDTH = 100, GAP = 2 };

typedef struct cells {
    size_t count;
    be_text at[MOST_COLUMNS];
} cells;

static void split(const json_t *row, cells *all) {
    const char *rest = json_string_value(row);
    for (all->count = 0; *rest && all->count < MOST_COLUMNS; all->count++) {
        const size_t length = strcspn(rest, "\t");
        all->at[all->count] = be_visible(be_textf("%.*s", (int)length, rest).text);
        rest += length + (rest[length] == '\t');
    }
}

static bool starts_with_unit(const char *text) {
    return strstr(" ns µs ms s min KiB MiB GiB ",
                  be_textf(" %.*s ", (int)strcspn(text, " ,:;)\xe2"), text).text);
}

/* A number and its unit, as in "38 ms", count as one word. */
static size_t word_length(const char *text) {
    size_t length = strcspn(text, " ");
    while (length && text[length] && isdigit((unsigned char)text[length - 1]) &&
           starts_with_unit(text + length + 1))
        length += 1 + strcspn(text + length + 1, " ");
    return length;
}

/* Takes as many words off the cell as fit the width, and at least one. */
static be_text take_line(char *cell, size_t width) {
    size_t end = word_length(cell);
    for (size_t next = end; cell[next]; end = next) {
        next += 1 + word_length(cell + next + 1);
        if (be_text_width(be_textf("%.*s", (int)next, cell).text) > width)
            break;
    }
    const be_text line = be_textf("%.*s", (int)end, cell);
    end += strspn(cell + end, " ");
    memmove(cell, cell + end, strlen(cell + end) + 1);
    return line;
}

/* Headings give way first, to about two lines, and then the widest column. No word is cut. */
static void lay_out(const json_t *rows, size_t room, size_t *widths) {
    size_t bodies[MOST_COLUMNS] = {0}, words[MOST_COLUMNS] = {0}, total = 0;
    const json_t *row;
    cells all;
    BE_JSON_EACH(row, rows) {
        split(row, &all);
        for (size_t i = 0; i < all.count; i++) {
            const size_t width = be_text_width(all.at[i].text);
            widths[i] = BE_MAX(widths[i], width);
            bodies[i] = row_at ? BE_MAX(bodies[i], width) : 2 * width / 3;
            while (*all.at[i].text) {
                const size_t word = be_text_width(take_line(all.at[i].text, 0).text);
                words[i] = BE_MAX(words[i], word);
            }
        }
    }
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        total += widths[i] ? widths[i] + GAP : 0;
    for (const size_t *const *least = (const size_t *[]){bodies, words, NULL}; *least; least++) {
        for (; total > room + GAP; total--) {
            size_t *widest = NULL;
            for (size_t i = 0; i < MOST_COLUMNS; i++)
                if (widths[i] > BE_MAX((*least)[i], words[i]) && (!widest || widths[i] > *widest))
                    widest = &widths[i];
            if (!widest)
                break;
            --*widest;
        }
    }
}

void be_print_rows(FILE *out, const json_t *rows, const char *indent) {
    size_t widths[MOST_COLUMNS] = {0};
    lay_out(rows, MOST_WIDTH - strlen(indent), widths);
    const json_t *row;
    cells all;
    BE_JSON_EACH(row, rows) {
        split(row, &all);
        for (bool more = true; more; fputc('\n', out)) {
            more = false;
            for (size_t i = 0, owed = strlen(indent); i < all.count; i++) {
                const be_text line = take_line(all.at[i].text, widths[i]);
                if (*line.text)
                    fprintf(out, "%*s%s", (int)owed, "", line.text), owed = 0;
                owed += widths[i] - be_text_width(line.text) + GAP;
                more |= *all.at[i].text != '\0';
            }
        }
    }
}
