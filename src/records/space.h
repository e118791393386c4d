/* What a command's tuning varies. It is a JSON list of knobs, each {name, values, env}, whose
 * values are strings. A combination is a number that picks one value of each; the first knob
 * changes fastest. The thread and stream counts are knobs of those names. A knob may also have
 * `variables`: for each value, an object of those that it sets. */
#ifndef BE_RECORDS_SPACE_H
#define BE_RECORDS_SPACE_H

#include "base/text.h"
#include "runtime/config.h"

enum { BE_MOST_COMBINATIONS = 2000, BE_MOST_KNOBS = 16 };

/* A command's races. Those of a sweep over sizes follow them. */
enum { BE_SEARCH_RACE = 1, BE_CONFIRMING_RACE, BE_FIRST_SIZE_RACE };

/* The groups that hold those races. */
#define BE_SEARCH_GROUP ""
#define BE_CONFIRMING_GROUP "confirmed"
#define BE_SIZES_GROUP "by size"

#define BE_THREADS_KNOB "threads"
#define BE_STREAMS_KNOB "streams"
#define BE_SIZE_KNOB "size"
#define BE_ALTERNATIVE_KNOB "alternative"

/* 0 if a knob has no values; at most BE_MOST_COMBINATIONS + 1. */
size_t be_space_count(const json_t *space);

/* The knob's place, or -1. */
int be_space_find(const json_t *space, const char *name);

const char *be_knob_name(const json_t *space, size_t knob);
size_t be_knob_count(const json_t *space, size_t knob);
bool be_knob_is_env(const json_t *space, size_t knob);

/* Which of the knob's values a combination has, and that value. */
size_t be_knob_index(const json_t *space, size_t combination, size_t knob);
const char *be_knob_value(const json_t *space, size_t combination, size_t knob);

/* The combination that differs from this one only in having that value of the knob. */
size_t be_knob_set(const json_t *space, size_t combination, size_t knob, size_t index);

/* In how many knobs two combinations differ. */
size_t be_space_distance(const json_t *space, size_t a, size_t b);

/* Whether it has more than thread and stream counts. */
bool be_space_has_knobs(const json_t *space);

/* Whether its first knob chooses among the alternatives of `between`. */
bool be_space_has_alternatives(const json_t *space);

/* Its counts, which are 0 where they are not varied. */
be_config be_space_config(const json_t *space, size_t combination);

/* "4 threads, tile=32", with no control characters. An alternative goes by its bare name, and by
 * only those other knobs that vary. */
be_text be_space_label(const json_t *space, size_t combination);

/* {NAME: value}, with numbers for values that are plain whole ones. */
json_t *be_space_values(const json_t *space, size_t combination);

#endif
