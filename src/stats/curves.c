#include "stats/curves.h"

#include "runtime/executor.h"
#include "stats/faster.h"

unsigned be_kind_of(const be_config *config) {
    return (be_config_traits(config) & (BE_NEEDS_GPU | BE_FOREIGN_THREADS)) |
           be_config_is_resident(config);
}

static be_cost cost_of(const be_measurement *m) {
    const double context_ns = be_cuda_ns(&m->one_off), call_ns = fmax(m->level_ns, 1e-3);
    return (be_cost){.ns = call_ns,
                     .cpu_ns = fmax(0, m->samples.busy_cpus) * call_ns,
                     .once_ns = be_phases_total(&m->one_off) - context_ns,
                     .context_ns = context_ns,
                     .p99_ns = m->call_p99_ns};
}

static void add_curve(const be_study *study, const be_config *configs, int number,
                      be_tuning *tuning) {
    const be_config *config = &configs[number];
    for (size_t i = 0; i < tuning->count; i++)
        if (be_same_config(&tuning->curves[i].config, config))
            return;
    if (tuning->count == BE_MAX_CURVES)
        return;
    be_curve *curve = &tuning->curves[tuning->count];
    *curve = (be_curve){.config = *config, .resident = be_config_is_resident(config)};
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number != number)
            continue;
        be_curve_add(curve, m->size, cost_of(m));
        if (number == 0 && m->size == be_tuning_largest(tuning)) {
            tuning->input_item_bytes = (double)m->input_bytes / (double)m->size;
            tuning->output_item_bytes = (double)m->output_bytes / (double)m->size;
        }
    }
    tuning->count += curve->count > 0;
}

/* Whether it is faster than every plain config of its kind, and no worse than any variant. */
static bool stands_out(const be_study *study, const be_config *configs, size_t plain,
                       const be_measurement *variant) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race != variant->race ||
            (m->number && be_kind_of(&configs[m->number]) != be_kind_of(&configs[variant->number])))
            continue;
        const be_outcome outcome = be_outcome_of_medians(variant->level_ns, m->level_ns);
        if ((size_t)m->number < plain ? outcome != BE_FASTER : outcome == BE_SLOWER)
            return false;
    }
    return true;
}

/* The fresh pattern leaves out what never meets the caller's data, and borrows that from the main
 * one. */
void be_curves_of(const be_study *study, bool fresh, const be_config *configs, size_t plain,
                  be_tuning *tuning) {
    const be_study *own = fresh ? study->fresh : study;
    tuning->count = 0;
    for (size_t number = 0; number < plain; number++)
        add_curve(be_config_is_resident(&configs[number]) ? study : own, configs, (int)number,
                  tuning);
    BE_EACH_MEASUREMENT(m, own) {
        if ((size_t)m->number >= plain && stands_out(own, configs, plain, m))
            add_curve(own, configs, m->number, tuning);
    }
}
