/* Memory layout, page placement and the host's scheduling are fixed for a process's life, so the
 * samples of one process are not independent of each other. Each process therefore counts once. */
#include "records/samples.h"

#include "base/parse.h"

const char *const be_stop_names[BE_STOPS] = {
    [BE_STOP_PRECISION] = "precision", [BE_STOP_BUDGET] = "budget", [BE_STOP_ROUNDS] = "rounds"};

/* No real time comes near these bounds, and within them no ratio or logarithm overflows. */
static const double shortest_ns = 1e-6, longest_ns = 1e15;

/* Two speeds differ by this factor, and the rarer has this share of the samples. */
static const double least_speeds_ratio = 1.3, least_speed_share = 0.2;

size_t be_flagged_count(const be_samples *samples) {
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += samples->flagged[i];
    return count;
}

static size_t process_end(const be_samples *samples, size_t first) {
    size_t end = first;
    while (end < samples->count && samples->process[end] == samples->process[first])
        end++;
    return end;
}

unsigned be_process_count(const be_samples *samples) {
    unsigned count = 0;
    for (size_t first = 0; first < samples->count; first = process_end(samples, first))
        count++;
    return count;
}

double be_allowance(unsigned processes) {
    return processes < BE_MIN_SAMPLES ? pow(1.6, ldexp(2, -(int)processes)) : 1;
}

/* Outside a search, too few processes get the interval of their samples, and a warning. */
be_interval be_over_processes(const be_samples *samples) {
    double medians[BE_MAX_SAMPLES] = {0};
    size_t count = 0;
    for (size_t first = 0, end; first < samples->count; first = end) {
        end = process_end(samples, first);
        medians[count++] = be_median(samples->ns + first, end - first).median;
    }
    const be_interval between = be_median(medians, count);
    if (be_is_replicated(samples)) {
        const double allowance = samples->searched ? be_allowance((unsigned)count) : 1;
        return (be_interval){between.median, between.low / allowance, between.high * allowance};
    }
    const be_interval within = be_median(samples->ns, samples->count);
    return (be_interval){between.median, fmin(between.low, within.low),
                         fmax(between.high, within.high)};
}

static bool in_several_processes(const be_samples *samples, double from_ns, double to_ns) {
    int first = -1;
    for (size_t i = 0; i < samples->count; i++) {
        if (samples->ns[i] < from_ns || samples->ns[i] > to_ns)
            continue;
        if (first >= 0 && first != samples->process[i])
            return true;
        first = samples->process[i];
    }
    return false;
}

static double quartile_ratio(const double *sorted, size_t count) {
    return sorted[count - 1 - count / 4] / sorted[count / 4];
}

/* The cut is at the widest gap. In one broad group a wide gap can be chance, so each side must be
 * narrow beside it. */
bool be_two_speeds(const be_samples *samples, be_speeds *speeds) {
    const size_t count = samples->count,
                 least = BE_MAX(4, (size_t)ceil(least_speed_share * (double)count));
    double sorted[BE_MAX_SAMPLES];
    if (count < 2 * least)
        return false;
    memcpy(sorted, samples->ns, count * sizeof *sorted);
    be_middle(sorted, count);
    size_t cut = least;
    for (size_t i = least; i <= count - least; i++)
        if (sorted[i] / sorted[i - 1] > sorted[cut] / sorted[cut - 1])
            cut = i;
    const double widths = quartile_ratio(sorted, cut) * quartile_ratio(sorted + cut, count - cut);
    *speeds = (be_speeds){.fast_ns = sorted[cut / 2],
                          .slow_ns = sorted[(cut + count) / 2],
                          .slow_share = (double)(count - cut) / (double)count};
    return speeds->slow_ns > least_speeds_ratio * speeds->fast_ns &&
           sorted[cut] / sorted[cut - 1] > 1.1 * widths &&
           in_several_processes(samples, 0, sorted[cut - 1]) &&
           in_several_processes(samples, sorted[cut], INFINITY);
}

be_interval be_samples_time(const be_samples *samples) {
    const be_interval time = be_over_processes(samples);
    be_speeds speeds;
    return be_two_speeds(samples, &speeds)
               ? (be_interval){time.median, fmin(time.low, speeds.fast_ns),
                               fmax(time.high, speeds.slow_ns)}
               : time;
}

/* Each run of a command is a process. */
be_interval be_samples_figure(const be_samples *samples) {
    if (samples->sense == BE_TIME)
        return be_samples_time(samples);
    double values[BE_MAX_SAMPLES];
    for (size_t i = 0; i < samples->count; i++)
        values[i] = be_value_of(samples->sense, samples->ns[i]);
    return be_median(values, samples->count);
}

bool be_is_exact(const be_samples *samples) {
    for (size_t i = 1; i < samples->count; i++)
        if (samples->ns[i] != samples->ns[0])
            return false;
    return samples->count > 1;
}

/* A run that an earlier release began, and this one resumed, has cycles for only some samples. */
static bool has_cycles(const be_samples *samples) {
    for (size_t i = 0; i < samples->count; i++)
        if (samples->cycle_ns[i] < shortest_ns)
            return false;
    return samples->count > 0;
}

be_interval be_samples_cycle(const be_samples *samples) {
    be_samples cycles = *samples;
    for (size_t i = has_cycles(samples) ? 0 : samples->count; i < samples->count; i++)
        cycles.ns[i] = samples->cycle_ns[i];
    return be_samples_time(&cycles);
}

void be_samples_divide(const be_samples *a, const be_samples *b, bool cycles, be_samples *ratios) {
    cycles = cycles && has_cycles(a) && has_cycles(b);
    ratios->count = 0;
    ratios->searched = a->searched || b->searched;
    /* Among a search's few processes, one that was disturbed would move the median. */
    const bool calm_only = ratios->searched && !be_is_disturbed(a);
    for (size_t i = 0, k = 0; i < a->count && k < b->count;) {
        const int apart = a->process[i] - b->process[k];
        if (apart == 0 && !(calm_only && a->flagged[i])) {
            ratios->process[ratios->count] = a->process[i];
            ratios->ns[ratios->count++] =
                cycles ? (double)a->cycle_ns[i] / b->cycle_ns[k] : a->ns[i] / b->ns[k];
        }
        i += apart <= 0, k += apart >= 0;
    }
}

void be_samples_append(be_samples *samples, const be_samples *more) {
    const double processes = be_process_count(samples);
    samples->busy_cpus = (samples->busy_cpus * processes + more->busy_cpus) / (processes + 1);
    samples->stop = more->stop;
    for (size_t i = 0; i < more->count && samples->count < BE_MAX_SAMPLES; i++) {
        samples->ns[samples->count] = more->ns[i];
        samples->cycle_ns[samples->count] = more->cycle_ns[i];
        samples->flagged[samples->count] = more->flagged[i];
        samples->process[samples->count++] = more->process[i];
    }
}

json_t *be_samples_to_json(const be_samples *samples) {
    const bool metric = samples->sense != BE_TIME;
    json_t *times = json_array(), *flagged = json_array(), *processes = json_array(),
           *cycles = has_cycles(samples) ? json_array() : NULL;
    for (size_t i = 0; i < samples->count; i++) {
        json_array_append_new(times, json_real(metric ? be_value_of(samples->sense, samples->ns[i])
                                                      : BE_MAX(samples->ns[i], shortest_ns)));
        json_array_append_new(processes, json_integer(samples->process[i]));
        if (cycles)
            json_array_append_new(cycles, json_real(samples->cycle_ns[i]));
        if (samples->flagged[i])
            json_array_append_new(flagged, json_integer((json_int_t)i));
    }
    const be_interval time = be_samples_figure(samples);
    be_speeds speeds;
    json_t *two = !metric && be_two_speeds(samples, &speeds)
                      ? json_pack("{sf sf sf}", "fast_ns", speeds.fast_ns, "slow_ns",
                                  speeds.slow_ns, "slow_share", speeds.slow_share)
                      : NULL;
    json_t *json = json_pack(
        "{sf sf sf so* so sI ss si so so so so* so*}", "median_ns", time.median, "low_ns", time.low,
        "high_ns", time.high, "two_speeds", two, "cpu_ns",
        be_json_number(!metric && samples->busy_cpus > 0 ? samples->busy_cpus * time.median : NAN),
        "batch", (json_int_t)samples->batch, "stop", be_stop_names[samples->stop], "processes",
        (int)be_process_count(samples), "flagged", flagged, "samples_ns", times, "sample_processes",
        processes, "cycles_ns", cycles, "searched", samples->searched ? json_true() : NULL);
    if (metric)
        json_object_update_new(json, json_pack("{ss sf}", "metric", be_sense_names[samples->sense],
                                               "busy_cpus", samples->busy_cpus));
    return json;
}

/* Version 1 names no processes, since it had one, and that took all its samples at once. */
be_status be_samples_from_json(const json_t *json, be_samples *samples, be_error *error) {
    const json_t *times = json_object_get(json, "samples_ns"),
                 *processes = json_object_get(json, "sample_processes"),
                 *cycles = json_object_get(json, "cycles_ns"), *element;
    const size_t least = processes ? 1 : BE_MIN_SAMPLES;
    samples->count = json_array_size(times);
    if (samples->count < least || samples->count > BE_MAX_SAMPLES)
        return BE_FAIL(error, BE_FAILED, "\"samples_ns\" must hold %zu to %d numbers", least,
                       BE_MAX_SAMPLES);
    unsigned sense = BE_TIME;
    if (json_object_get(json, "metric"))
        BE_TRY(be_json_word(json, "metric", be_sense_names, BE_SENSES, &sense, error));
    samples->sense = sense;
    for (size_t i = 0; i < samples->count; i++) {
        const json_int_t process = json_integer_value(json_array_get(processes, i));
        const double value = json_number_value(json_array_get(times, i));
        if (sense == BE_TIME
                ? value < shortest_ns || value > longest_ns
                : !json_is_number(json_array_get(times, i)) || !be_is_metric_value(value))
            return BE_FAIL(error, BE_FAILED, "sample %zu is not %s", i + 1,
                           sense == BE_TIME ? "a time in nanoseconds" : "a metric's value");
        samples->ns[i] = be_cost_of(sense, value);
        if (process < (i ? samples->process[i - 1] : 0) || process > BE_MAX_PROCESS)
            return BE_FAIL(error, BE_FAILED, "the process of sample %zu is out of order", i + 1);
        samples->process[i] = (uint16_t)process;
        samples->cycle_ns[i] =
            (float)fmin(fmax(json_number_value(json_array_get(cycles, i)), 0), longest_ns);
    }
    BE_JSON_EACH(element, json_object_get(json, "flagged")) {
        if ((size_t)json_integer_value(element) < samples->count)
            samples->flagged[json_integer_value(element)] = true;
    }
    unsigned stop;
    BE_TRY(be_json_word(json, "stop", be_stop_names, BE_STOPS, &stop, error));
    samples->stop = stop;
    samples->searched = json_is_true(json_object_get(json, "searched"));
    samples->busy_cpus = sense == BE_TIME
                             ? be_json_number_at(json, "cpu_ns") / be_samples_time(samples).median
                             : be_json_number_at(json, "busy_cpus");
    return be_json_count(json, "batch", BE_MAX_SIZE, &samples->batch, error);
}
