#include "grade/rubric.h"

#include "base/parse.h"
#include "grade/assets.h"

#include <errno.h>
#include <stdlib.h>

const char *const be_check_names[BE_CHECKS] = {"items", "races", "wakeups",
                                               "reuse", "idle",  "speed"};
const char *const be_stage_files[BE_POOL_STAGES] = {"1-spawn", "2-spin", "3-sleep", "4-balance"};

enum { MOST_WORDS = 5, LARGEST_SIZE = 10000000 };

static be_status parse_amount(const char *word, double *amount, be_error *error) {
    char *end;
    *amount = strtod(word, &end);
    return *end || !(*amount >= 0 && *amount <= 1e6)
               ? BE_FAIL(error, BE_INVALID, "'%s' is not a number such as 5 or 1.5", word)
               : BE_OK;
}

static be_status parse_words(char *const *words, size_t count, be_criterion *criterion,
                             be_error *error) {
    unsigned check;
    if (count < 3)
        return BE_FAIL(error, BE_INVALID,
                       "write the stage, the check and its points, with spaces between them");
    BE_TRY(be_parse_word(words[0], (const char *const[]){"1", "2", "3", "4"}, BE_POOL_STAGES,
                         &criterion->stage, error));
    BE_TRY(be_parse_word(words[1], be_check_names, BE_CHECKS, &check, error));
    criterion->check = check;
    if (count != (check == BE_CHECK_SPEED ? 5 : check == BE_CHECK_IDLE ? 4 : 3))
        return BE_FAIL(error, BE_INVALID, "after its points, %s takes %s", words[1],
                       check == BE_CHECK_SPEED  ? "a ratio and a size, such as 1.5 10k"
                       : check == BE_CHECK_IDLE ? "a percentage, such as 10"
                                                : "nothing");
    BE_TRY(parse_amount(words[2], &criterion->points, error));
    if (count > 3)
        BE_TRY(parse_amount(words[3], &criterion->limit, error));
    if (count > 4)
        BE_TRY(be_parse_size(words[4], 1, LARGEST_SIZE, &criterion->size, error));
    return BE_OK;
}

static int in_order(const void *left, const void *right) {
    const be_criterion *a = left, *b = right;
    return a->stage != b->stage ? (int)a->stage - (int)b->stage : (int)a->check - (int)b->check;
}

static be_status add_line(char *line, be_rubric *rubric, be_error *error) {
    char *words[MOST_WORDS + 1], *rest;
    size_t count = 0;
    line[strcspn(line, "#")] = '\0';
    while (count <= MOST_WORDS && (words[count] = strtok_r(count ? NULL : line, " \t\r\n", &rest)))
        count++;
    be_criterion criterion = {0};
    if (count == 0)
        return BE_OK;
    BE_TRY(parse_words(words, count, &criterion, error));
    for (size_t i = 0; i < rubric->count; i++)
        if (in_order(&rubric->at[i], &criterion) == 0)
            return BE_FAIL(error, BE_INVALID, "stage %s has %s already", words[0], words[1]);
    rubric->at[rubric->count++] = criterion;
    return BE_OK;
}

be_status be_rubric_load(const char *path, be_rubric *rubric, be_error *error) {
    FILE *file =
        path ? fopen(path, "re") : fmemopen((void *)be_rubric_txt, strlen(be_rubric_txt), "r");
    if (!file)
        return BE_FAIL(error, BE_INVALID, "--rubric: cannot read %s: %s", path, strerror(errno));
    rubric->count = 0;
    be_status status = BE_OK;
    char *line = NULL;
    size_t capacity = 0, number = 0;
    for (ssize_t length; status == BE_OK && (length = getline(&line, &capacity, file)) > 0;) {
        const size_t mark = number++ == 0 && strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        char *const lone_return = strchr(line, '\r');
        status = strlen(line) != (size_t)length ||
                         (lone_return && lone_return[strspn(lone_return, "\r\n")])
                     ? BE_FAIL(error, BE_INVALID,
                               "save it as UTF-8 text, with Unix or Windows line ends")
                     : add_line(line + mark, rubric, error);
    }
    free(line);
    fclose(file);
    if (status != BE_OK)
        be_error_prefix(error, "%s, line %zu", path, number);
    else if (rubric->count == 0)
        status = BE_FAIL(error, BE_INVALID, "%s has no checks", path);
    qsort(rubric->at, rubric->count, sizeof *rubric->at, in_order);
    return status;
}
