#include "cli/expect.h"

static const double usual_fail_above = 0.2;

/* A name may hold a comma, so the longest one that fits is taken. */
static be_status read_name(const json_t *space, const char **rest, int *number, be_error *error) {
    size_t longest = 0;
    be_path names = {""};
    for (size_t i = 0; i < be_space_count(space); i++) {
        const be_text name = be_space_label(space, i);
        const size_t length = strlen(name.text);
        if (length > longest && strncmp(*rest, name.text, length) == 0 &&
            (!(*rest)[length] || (*rest)[length] == ','))
            longest = length, *number = (int)i;
        names = be_pathf("%s%s'%s'", names.text, i ? ", " : "", name.text);
    }
    if (!longest)
        return BE_FAIL(error, BE_INVALID, "'%.*s' is no alternative; they are %.700s",
                       (int)BE_MIN(strcspn(*rest, ","), 100), *rest, names.text);
    *rest += longest;
    return BE_OK;
}

static be_status read_ranges(const char *rest, const json_t *space, const be_list *sizes,
                             json_t *ranges, be_error *error) {
    for (uint64_t from = 0;;) {
        int number = 0;
        rest += strspn(rest, " ");
        BE_TRY(read_name(space, &rest, &number, error));
        json_array_append_new(ranges,
                              json_pack("{sI si}", "from", (json_int_t)from, "entrant", number));
        if (!*rest++)
            return BE_OK;
        const size_t length = strcspn(rest, ",");
        if (!rest[length])
            return BE_FAIL(error, BE_INVALID,
                           "write it as NAME,SIZE,NAME, such as insertion,260,qsort");
        const uint64_t before = from;
        BE_TRY(
            be_parse_size(be_textf("%.*s", (int)length, rest).text, 1, BE_MAX_SIZE, &from, error));
        if (from <= before)
            return BE_FAIL(error, BE_INVALID, "its sizes must rise");
        if (from < sizes->values[0] || from > sizes->values[sizes->count - 1])
            return BE_FAIL(error, BE_INVALID,
                           "%llu lies outside --sizes, so it could not be tested",
                           (unsigned long long)from);
        rest += length + 1;
    }
}

be_status cli_parse_expect(const cli_options *options, const json_t *space, json_t **expect,
                           be_error *error) {
    *expect = NULL;
    if (!options->expect)
        return options->fail_above > 0 ? BE_FAIL(error, BE_INVALID, "--fail-above is for --expect")
                                       : BE_OK;
    if (options->size_count > 1)
        return BE_FAIL(error, BE_INVALID, "--expect is for one size");
    *expect = json_pack("{s[] sf}", "ranges", "fail_above",
                        options->fail_above > 0 ? options->fail_above : usual_fail_above);
    if (read_ranges(options->expect, space, &options->sizes, json_object_get(*expect, "ranges"),
                    error) == BE_OK)
        return BE_OK;
    be_error_prefix(error, "--expect");
    return BE_INVALID;
}
