#include "kernels/input/commas.h"

#include "base/numeral.h"
#include "kernels/input/source.h"

#include <inttypes.h>
#include <limits.h>

static void look_at_run(be_commas *commas, const char *start, size_t length, uint64_t line) {
    unsigned parts = 1;
    for (size_t i = 0; i < length && parts < BE_LONGEST_RUN; i++)
        parts += start[i] == commas->joint;
    commas->lengths |= 1U << parts;
    const bool settles_all = commas->joint == ' ' || memchr(start, '.', length);
    if (parts < 2 || (commas->proven >> parts & 1 && commas->lines[parts] && !settles_all))
        return;
    be_text run = be_textf("%.*s", (int)BE_MIN(length, sizeof run), start), unused;
    if (!be_read_numeral(run.text, '.', &unused) && !be_read_numeral(run.text, ',', &unused)) {
        commas->proven |= settles_all ? UINT_MAX : 1U << parts;
        return;
    }
    commas->padded |= strstr(run.text, " 0") != NULL;
    if (!commas->lines[parts])
        commas->lines[parts] = line, commas->doubts[parts] = run;
}

void be_commas_look(be_commas *commas, const char *text, uint64_t line) {
    const bool spaces = commas->joint == ' ';
    const char *ends = spaces ? ",;\t\f\v" : " ;\t\f\v";
    while (commas->proven != UINT_MAX && *(text += strspn(text, spaces ? " ,;\t\f\v" : ends))) {
        const size_t whole = strcspn(text, ends);
        size_t length = whole;
        while (length && text[length - 1] == commas->joint)
            length--;
        look_at_run(commas, text, length, line);
        text += whole;
    }
}

/* Spaces usually do separate, so a doubt about them stands only where the file also looks like one
 * column: its lines differ in length, or a group starts with a zero. */
be_status be_commas_settle(const be_commas *commas, be_text *note, be_error *error) {
    const bool spaces = commas->joint == ' ';
    be_text settled = {""}, unused;
    for (unsigned parts = 2; parts <= BE_LONGEST_RUN && commas->proven != UINT_MAX; parts++) {
        const char *run = commas->doubts[parts].text;
        const uint64_t line = commas->lines[parts];
        if (line && !(commas->proven >> parts & 1) &&
            (!spaces || commas->padded || commas->lengths != 1U << parts))
            return BE_FAIL(error, BE_FAILED,
                           "line %" PRIu64
                           ": '%.40s' could be one number with %s, or several. Write "
                           "numbers like 1234.5, and if the %s",
                           line, run,
                           !spaces && be_read_numeral(run, ',', &unused) ? "a decimal comma"
                                                                         : "thousands separators",
                           spaces ? "spaces separate them, put a comma before each"
                                  : "commas separate them, put a space after each");
        if (line)
            settled = be_textf("read '%.40s' on line %" PRIu64 " as separate numbers", run, line);
    }
    *note = be_join_notes(*note, settled);
    return BE_OK;
}
