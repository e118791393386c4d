#include "experiments/laps.h"

void be_laps_add(be_laps *laps, const double *ns) {
    for (size_t lap = 0; lap < laps->name_count; lap++)
        laps->ns[lap][laps->sample_count] = ns[lap];
    laps->sample_count++;
}

be_status be_laps_record(be_bench *bench, const be_laps *laps, be_contender contender,
                         be_measurement measurement, be_error *error) {
    measurement.label = measurement.group;
    if (contender.status != BE_OK)
        return be_bench_record(bench, &contender, &measurement, error);
    for (size_t lap = 0; lap < laps->name_count; lap++) {
        memcpy(contender.samples.ns, laps->ns[lap], sizeof contender.samples.ns);
        measurement.label = laps->names[lap];
        BE_TRY(be_bench_record(bench, &contender, &measurement, error));
    }
    return BE_OK;
}
