/* Comparing two alternatives' answers. */
#ifndef BE_RUNTIME_BETWEEN_ANSWERS_H
#define BE_RUNTIME_BETWEEN_ANSWERS_H

#include "base/text.h"

#include <breakeven/between.h>

size_t be_answer_bytes(be_answer answer);

/* The first difference in words, or "". A negative tolerance stands for the type's own. */
be_text be_answers_differ(be_answer own, be_answer other, double tolerance);

#endif
