/* n times 6.1f, added up in several ways. The wrong sums are the subject, so none is an error. */
#ifndef BE_EXPERIMENTS_PRECISION_RECORDS_H
#define BE_EXPERIMENTS_PRECISION_RECORDS_H

#include "experiments/roles.h"

enum { LOOP, ATOMICS, PAIRWISE, COMPENSATED, DOUBLE, GPU_ATOMICS, GPU_DOUBLE, METHODS };

static const char *const method_names[METHODS] = {"a float loop",
                                                  "float atomics over blocks",
                                                  "pairwise",
                                                  "compensated",
                                                  "in double",
                                                  "float atomics on the GPU",
                                                  "in double on the GPU"};

static const float value = 6.1F;

static inline be_text fact_name(const char *method, uint64_t count) {
    return be_textf("%s of %llu", method, (unsigned long long)count);
}

be_measurer be_measure_precision;
be_presenter be_present_precision;

#endif
