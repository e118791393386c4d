#ifndef BE_BASE_MEDIAN_H
#define BE_BASE_MEDIAN_H

#include <math.h>
#include <stddef.h>

enum {
    BE_MIN_SAMPLES = 6, /* the fewest whose range holds the true median 95% of the time */
    BE_MAX_SAMPLES = 400
};

/* For normal noise, the standard deviation over the median of the absolute deviations. */
#define BE_DEVIATIONS_A_MEDIAN 1.4826

typedef struct be_interval {
    double median, low, high;
} be_interval;

/* The median of 1 to BE_MAX_SAMPLES values, with its distribution-free 95% interval. */
be_interval be_median(const double *values, size_t count);

/* Only the median, of any number of values but none. It sorts them. */
double be_middle(double *values, size_t count);

static inline be_interval be_exactly(double value) {
    return (be_interval){value, value, value};
}

static inline be_interval be_inverse(be_interval ratio) {
    return (be_interval){.median = 1 / ratio.median, .low = 1 / ratio.high, .high = 1 / ratio.low};
}

/* Lifts what a logarithmic axis could not show. */
static inline be_interval be_at_least(be_interval value, double least) {
    return (be_interval){fmax(value.median, least), fmax(value.low, least),
                         fmax(value.high, least)};
}

#endif
