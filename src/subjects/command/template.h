/* The {NAME} placeholders in a command. */
#ifndef BE_SUBJECTS_COMMAND_TEMPLATE_H
#define BE_SUBJECTS_COMMAND_TEMPLATE_H

#include "subjects/command/program.h"

/* One run's values. */
typedef struct be_setting {
    const json_t *space;
    size_t combination;
    uint64_t size; /* 0: none */
    const char *size_name;
} be_setting;

static inline be_setting be_setting_of(const be_program *program, size_t combination,
                                       uint64_t size) {
    return (be_setting){program->space, combination, size, program->size_name};
}

static inline bool be_same_setting(const be_setting *a, const be_setting *b) {
    return a->space == b->space && a->combination == b->combination && a->size == b->size;
}

/* Each of the program's texts that is filled in, by number; NULL after the last. A variable has
 * one for each of its values. */
const char *be_program_text(const be_program *program, size_t index);

/* The words of a run, filled in. They end with NULL. NULL without memory. */
char **be_words_of(const be_program *program, const be_setting *setting);
void be_words_free(char **words);

/* From malloc; NULL without memory. Other braces, and a shell's ${NAME}, stay as they are. */
char *be_fill_in(const char *text, const be_setting *setting);

/* Whether the command, a step, its input's name or a variable's value has {name}. */
bool be_program_mentions(const be_program *program, const char *name);

/* BE_INVALID for a placeholder that looks mistyped, and for a knob or a size that fills none. */
be_status be_check_placeholders(const be_program *program, be_error *error);
be_status be_check_size_is_used(const be_program *program, const char *name, be_error *error);

/* Whether it could be a knob's or a variable's. */
bool be_is_knob_name(const char *name);

#endif
