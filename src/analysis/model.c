#include "analysis/model.h"

#include "analysis/pairs.h"

#include <math.h>

be_model be_model_fit(const double *sizes, const double *times_ns, size_t count) {
    /* Least squares on overhead * u + item * v = 1, where u = 1 / time and v = size / time. */
    double u = 0, v = 0, uu = 0, uv = 0, vv = 0;
    for (size_t i = 0; i < count; i++) {
        const double ui = 1 / times_ns[i], vi = sizes[i] / times_ns[i];
        u += ui, v += vi, uu += ui * ui, uv += ui * vi, vv += vi * vi;
    }
    const double determinant = uu * vv - uv * uv;
    be_model model = {.overhead_ns = (u * vv - v * uv) / determinant,
                      .item_ns = (v * uu - u * uv) / determinant};
    if (!(determinant > 1e-12 * uu * vv) || model.item_ns < 0)
        model = (be_model){.overhead_ns = u / uu};
    else if (model.overhead_ns < 0)
        model = (be_model){.item_ns = v / vv};

    double errors[BE_MAX_SAMPLES];
    for (size_t i = 0; i < count; i++) {
        errors[i] = fabs((model.overhead_ns + model.item_ns * sizes[i]) / times_ns[i] - 1);
        model.worst_error = fmax(model.worst_error, errors[i]);
    }
    model.typical_error = be_median(errors, count).median;
    return model;
}

bool be_model_of_entrant(const be_study *study, int entrant, be_model *model) {
    double sizes[BE_MAX_SAMPLES], times_ns[BE_MAX_SAMPLES];
    size_t count = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->entrant == entrant && be_on_curve(m) && count < BE_MAX_SAMPLES) {
            sizes[count] = (double)m->size;
            times_ns[count++] = m->time.median;
        }
    }
    if (count >= 2)
        *model = be_model_fit(sizes, times_ns, count);
    return count >= 2;
}
