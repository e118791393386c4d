/* Making a loop run for a given time, on the CPU and in a kernel. */
#ifndef BE_EXPERIMENTS_DEADLINE_RECORDS_H
#define BE_EXPERIMENTS_DEADLINE_RECORDS_H

#include "experiments/roles.h"

enum { SCALED, FITTED, CLOCKED, METHODS };
enum { CPU, GPU, PLACES };

static const char *const method_names[METHODS] = {"scaled from one short call",
                                                  "fitted and refined", "watching a clock"};
static const char *const place_names[PLACES] = {"CPU", "GPU"};
static const char fit_label[] = "calibration";
static const uint64_t fit_iterations[] = {1000, 3000, 10000, 30000, 100000, 1000000};

static inline size_t calibration_of(const be_study *study, int place, double *iterations,
                                    double *times_ns) {
    size_t count = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (strcmp(m->group, place_names[place]) == 0 && strcmp(m->label, fit_label) == 0 &&
            m->size && count < BE_COUNT(fit_iterations)) {
            iterations[count] = (double)m->size;
            times_ns[count++] = m->time.median;
        }
    }
    return count;
}

be_measurer be_measure_deadline;
be_presenter be_present_deadline;

#endif
