#include "subjects/command/template.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_NAME = 63 };

static size_t name_length(const char *at) {
    size_t length = 0;
    while (isalpha((unsigned char)at[length]) || at[length] == '_' ||
           (length && (isdigit((unsigned char)at[length]) || at[length] == '-')))
        length++;
    return length <= LONGEST_NAME ? length : 0;
}

bool be_is_knob_name(const char *name) {
    return *name && name_length(name) == strlen(name);
}

/* The next {NAME} from `from` on, or NULL. */
static const char *next_placeholder(const char *text, const char *from, be_text *name) {
    for (const char *at = from; (at = strchr(at, '{')); at++) {
        const size_t length = name_length(at + 1);
        if (length && at[1 + length] == '}' && (at == text || at[-1] != '$')) {
            *name = be_textf("%.*s", (int)length, at + 1);
            return at;
        }
    }
    return NULL;
}

/* A knob's value goes in as it is. */
char *be_fill_in(const char *text, const be_setting *setting) {
    char *filled = NULL;
    size_t length;
    FILE *out = open_memstream(&filled, &length);
    if (!out)
        return NULL;
    const char *rest = text;
    be_text name;
    for (const char *at; (at = next_placeholder(text, rest, &name));
         rest = at + strlen(name.text) + 2) {
        const int knob = be_space_find(setting->space, name.text);
        fwrite(rest, 1, (size_t)(at - rest), out);
        if (knob >= 0)
            fputs(be_knob_value(setting->space, setting->combination, (size_t)knob), out);
        else if (setting->size && strcmp(name.text, setting->size_name) == 0)
            fprintf(out, "%llu", (unsigned long long)setting->size);
        else
            fprintf(out, "{%s}", name.text);
    }
    fputs(rest, out);
    fclose(out);
    return filled;
}

char **be_words_of(const be_program *program, const be_setting *setting) {
    const char *const shell[] = {
        "/bin/sh", "-c",
        program->lines ? program->lines[be_knob_index(setting->space, setting->combination, 0)]
                       : NULL,
        NULL};
    const char *const *texts = program->lines ? shell : (const char *const *)program->words;
    size_t count = 0;
    while (texts[count])
        count++;
    char **words = calloc(count + 1, sizeof *words);
    for (size_t i = 0; words && i < count; i++) {
        if (!(words[i] = be_fill_in(texts[i], setting))) {
            be_words_free(words);
            return NULL;
        }
    }
    return words;
}

void be_words_free(char **words) {
    for (char **word = words; word && *word; word++)
        free(*word);
    free(words);
}

const char *be_program_text(const be_program *program, size_t index) {
    const char *const options[] = {program->steps[BE_SETUP], program->steps[BE_PREPARE],
                                   program->steps[BE_CLEANUP], program->input};
    if (index < BE_COUNT(options))
        return options[index] ? options[index] : "";
    index -= BE_COUNT(options);
    for (size_t knob = 0; knob < json_array_size(program->space); knob++) {
        const size_t count =
            be_knob_is_env(program->space, knob) ? be_knob_count(program->space, knob) : 0;
        if (index < count)
            return json_string_value(json_array_get(
                json_object_get(json_array_get(program->space, knob), "values"), index));
        index -= count;
    }
    return program->lines ? program->lines[index] : program->words[index];
}

bool be_program_mentions(const be_program *program, const char *name) {
    const char *text;
    be_text found;
    for (size_t i = 0; (text = be_program_text(program, i)); i++)
        for (const char *at = text; (at = next_placeholder(text, at, &found)); at++)
            if (strcmp(found.text, name) == 0)
                return true;
    return false;
}

/* Letters put in, left out, changed or swapped, in any case. Both are names, and so short. */
static size_t slips_between(const char *a, const char *b) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    const size_t rows = strlen(a), columns = strlen(b);
    for (size_t i = 0; i <= rows; i++) {
        for (size_t k = 0; k <= columns; k++) {
            cost[i][k] = i + k;
            if (!i || !k)
                continue;
            cost[i][k] = BE_MIN(BE_MIN(cost[i - 1][k], cost[i][k - 1]) + 1,
                                cost[i - 1][k - 1] + (tolower(a[i - 1]) != tolower(b[k - 1])));
            if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
                cost[i][k] = BE_MIN(cost[i][k], cost[i - 2][k - 2] + 1);
        }
    }
    return cost[rows][columns];
}

/* The name that it is nearest to, if that is near; else NULL. */
static const char *meant_by(const json_t *space, const char *name) {
    static const char *const own[] = {BE_THREADS_KNOB, BE_STREAMS_KNOB, BE_SIZE_KNOB};
    const char *meant = NULL;
    size_t least = strlen(name) < 3 ? 1 : strlen(name) < 6 ? 2 : 3;
    for (size_t i = 0; i < json_array_size(space) + BE_COUNT(own); i++) {
        const char *known =
            i < json_array_size(space) ? be_knob_name(space, i) : own[i - json_array_size(space)];
        if (slips_between(name, known) < least)
            least = slips_between(name, known), meant = known;
    }
    return meant;
}

/* A whole argument, or an option's value, where no awk program would stand. */
static bool stands_alone(const char *text, const char *at, const char *name) {
    return !strstr(" print next exit getline nextfile ", be_textf(" %s ", name).text) &&
           !at[strlen(name) + 2] && !strpbrk(text, " \t\n") &&
           (at == text || *text == '-' || at[-1] == '=');
}

static be_status check_text(const be_program *program, const char *text, be_error *error) {
    be_text name;
    for (const char *at = text; (at = next_placeholder(text, at, &name)); at++) {
        if (be_space_find(program->space, name.text) >= 0 ||
            (program->sizes.count && strcmp(name.text, program->size_name) == 0))
            continue;
        if (strcmp(name.text, BE_SIZE_KNOB) == 0)
            return BE_FAIL(error, BE_INVALID, "nothing fills {size}; %s",
                           program->sizes.count ? "the sizes have other names" : "give --sizes");
        const char *meant = meant_by(program->space, name.text);
        if (meant || (be_space_has_knobs(program->space) && stands_alone(text, at, name.text)))
            return BE_FAIL(error, BE_INVALID,
                           "nothing fills {%s}; %s. To pass it on as it is, add --knob '%s={%s}'",
                           name.text,
                           meant ? be_textf("did you mean {%s}?", meant).text : "it needs a --knob",
                           name.text, name.text);
    }
    return BE_OK;
}

be_status be_check_placeholders(const be_program *program, be_error *error) {
    const char *text;
    for (size_t i = 0; (text = be_program_text(program, i)); i++)
        BE_TRY(check_text(program, text, error));
    for (size_t knob = be_space_has_alternatives(program->space);
         knob < json_array_size(program->space); knob++) {
        const char *name = be_knob_name(program->space, knob);
        if (be_knob_is_env(program->space, knob) || strcmp(name, BE_THREADS_KNOB) == 0 ||
            be_program_mentions(program, name))
            continue;
        if (strcmp(name, BE_STREAMS_KNOB) == 0)
            return BE_FAIL(error, BE_INVALID, "--streams: the command has no {streams} to fill in");
        return BE_FAIL(error, BE_INVALID,
                       "--knob %s: the command has no {%s} to fill in; --env sets a variable", name,
                       name);
    }
    return BE_OK;
}

be_status be_check_size_is_used(const be_program *program, const char *name, be_error *error) {
    return be_program_mentions(program, name)
               ? BE_OK
               : BE_FAIL(error, BE_INVALID, "--sizes: the command has no {%s} to fill in", name);
}
