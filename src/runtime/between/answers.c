#include "runtime/between/answers.h"

#include <math.h>

size_t be_answer_bytes(be_answer answer) {
    const bool wide = answer.type == BE_ANSWER_INT64 || answer.type == BE_ANSWER_DOUBLE,
               narrow = answer.type == BE_ANSWER_INT32 || answer.type == BE_ANSWER_FLOAT;
    return answer.count * (wide ? 8 : narrow ? 4 : 1);
}

/* A long double holds every int64_t. */
static long double element(be_answer answer, uint64_t at) {
    switch (answer.type) {
    case BE_ANSWER_INT32:
        return ((const int32_t *)answer.values)[at];
    case BE_ANSWER_INT64:
        return (long double)((const int64_t *)answer.values)[at];
    case BE_ANSWER_FLOAT:
        return ((const float *)answer.values)[at];
    case BE_ANSWER_DOUBLE:
        return ((const double *)answer.values)[at];
    default:
        return ((const unsigned char *)answer.values)[at];
    }
}

/* An element that has cancelled to nearly nothing is held to the size of the others. */
be_text be_answers_differ(be_answer own, be_answer other, double tolerance) {
    if (own.count != other.count)
        return be_textf("%llu elements against %llu", (unsigned long long)own.count,
                        (unsigned long long)other.count);
    if (tolerance < 0)
        tolerance = own.type == BE_ANSWER_FLOAT ? 1e-3 : own.type == BE_ANSWER_DOUBLE ? 1e-8 : 0;
    long double typical = 0;
    for (uint64_t at = 0; tolerance > 0 && at < other.count; at++)
        typical += isfinite(element(other, at)) ? fabsl(element(other, at)) / other.count : 0;
    for (uint64_t at = 0; at < own.count; at++) {
        const long double a = element(own, at), b = element(other, at);
        if (a == b || (isnan(a) && isnan(b)) ||
            (isfinite(b) && fabsl(a - b) <= tolerance * fmaxl(fabsl(b), typical)))
            continue;
        const int digits = own.type == BE_ANSWER_FLOAT ? 8 : own.type == BE_ANSWER_DOUBLE ? 16 : 19;
        return be_textf("%.*Lg against %.*Lg at [%llu]", digits, a, digits, b,
                        (unsigned long long)at);
    }
    return (be_text){""};
}
