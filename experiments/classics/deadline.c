/* Making a loop run for a given time, on the CPU and in a kernel. */
#include "analysis/pace.h"
#include "base/clock.h"
#include "experiments/classics/lab.h"
#include "experiments/experiment.h"
#include "report/lines.h"
#include "report/palette.h"

enum { SCALED, FITTED, CLOCKED, METHODS };
enum { CPU, GPU, PLACES };

static const char *const method_names[METHODS] = {"scaled from one short call",
                                                  "fitted and refined", "watching a clock"};
static const char *const place_names[PLACES] = {"CPU", "GPU"};
static const char fit_label[] = "calibration";
static const uint64_t fit_iterations[] = {1000, 3000, 10000, 30000, 100000, 1000000};
static const uint64_t budgets_ns[] = {1000000, 3000000, 10000000, 30000000, 100000000};

typedef struct trial {
    const be_lab *lab;
    int place, method;
    uint64_t amount; /* iterations in the calibration, and afterwards the budget */
    be_pace *pace;
} trial;

/* Each step needs the one before, and the result is kept, so none can be skipped. */
static void steps(uint64_t count) {
    volatile float kept = 0;
    float value = kept;
    for (uint64_t i = 0; i < count; i++)
        value = value * 0.999F + 1;
    kept = value;
    (void)kept;
}

static be_status iterate(const trial *t, uint64_t iterations, be_error *error) {
    if (t->place == CPU) {
        steps(iterations);
        return BE_OK;
    }
    BE_TRY(BE_LAUNCH(t->lab, error, loop, iterations, t->lab->notes));
    return be_lab_wait(t->lab, error);
}

static be_status watch_clock(const trial *t, be_error *error) {
    if (t->place == GPU) {
        BE_TRY(BE_LAUNCH(t->lab, error, loop_for, t->amount, t->lab->notes));
        return be_lab_wait(t->lab, error);
    }
    for (const int64_t start_ns = be_now_ns(); be_since_ns(start_ns) < (double)t->amount;)
        steps(16);
    return BE_OK;
}

static be_status run_iterations(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    while (calls--)
        BE_TRY(iterate(self, ((trial *)self)->amount, error));
    return BE_OK;
}

static be_status run_budget(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    const trial *t = self;
    const uint64_t iterations = be_pace_iterations(t->pace, (double)t->amount);
    const int64_t start_ns = be_now_ns();
    BE_TRY(t->method == CLOCKED ? watch_clock(t, error) : iterate(t, iterations, error));
    *elapsed_ns = be_since_ns(start_ns);
    if (t->method == FITTED)
        be_pace_learn(t->pace, iterations, *elapsed_ns);
    return BE_OK;
}

static size_t calibration_of(const be_study *study, int place, double *iterations,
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

/* The mistake is to take one short call's time as all iterations, with no fixed cost. */
static be_status calibrate(const be_lab *lab, int place, be_pace paces[METHODS], be_error *error) {
    enum { COUNT = BE_COUNT(fit_iterations), SHORT = 0 };
    trial trials[COUNT];
    be_contender contenders[COUNT];
    be_measurement records[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        trials[i] = (trial){.lab = lab, .place = place, .amount = fit_iterations[i]};
        contenders[i] = (be_contender){.self = &trials[i], .run = run_iterations};
        records[i] = (be_measurement){
            .group = place_names[place], .label = fit_label, .size = fit_iterations[i]};
    }
    BE_TRY(be_bench_compare(lab->bench, contenders, records, COUNT,
                            be_bench_left_ns(lab->bench) / 20, error));
    double iterations[COUNT], times_ns[COUNT];
    if (calibration_of(be_journal_study(lab->bench->journal), place, iterations, times_ns) < COUNT)
        return BE_FAIL(error, BE_FAILED, "the %s could not be calibrated", place_names[place]);
    paces[FITTED] = paces[CLOCKED] = be_pace_of(be_model_fit(iterations, times_ns, COUNT));
    const int64_t start_ns = be_now_ns();
    BE_TRY(iterate(&trials[SHORT], fit_iterations[SHORT], error));
    paces[SCALED] =
        be_pace_of((be_model){.item_ns = be_since_ns(start_ns) / (double)fit_iterations[SHORT]});
    trial settling = {.lab = lab,
                      .place = place,
                      .method = FITTED,
                      .amount = budgets_ns[0],
                      .pace = &paces[FITTED]};
    for (int call = 0; call < BE_PACE_MEMORY; call++)
        BE_TRY(run_budget(&settling, 1, &(double){0}, error));
    return BE_OK;
}

/* A measurement's size is its budget in nanoseconds. */
static be_status measure_place(const be_lab *lab, int place, be_error *error) {
    be_pace paces[METHODS];
    BE_TRY(calibrate(lab, place, paces, error));
    for (size_t at = 0; at < (lab->bench->quick ? 3 : BE_COUNT(budgets_ns)); at++) {
        trial trials[METHODS];
        be_contender contenders[METHODS];
        be_measurement records[METHODS];
        for (int method = 0; method < METHODS; method++) {
            trials[method] = (trial){lab, place, method, budgets_ns[at], &paces[method]};
            contenders[method] = (be_contender){
                .self = &trials[method], .run = run_budget, .self_timed = true, .single = true};
            records[method] = (be_measurement){
                .group = place_names[place], .label = method_names[method], .size = budgets_ns[at]};
        }
        BE_TRY(be_bench_compare(lab->bench, contenders, records, METHODS,
                                be_bench_left_ns(lab->bench) / 40, error));
    }
    return BE_OK;
}

static be_status measure_in(be_lab *lab, be_error *error) {
    BE_TRY(measure_place(lab, CPU, error));
    return lab->gpu ? measure_place(lab, GPU, error) : BE_OK;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    return be_with_lab(bench, measure_in, error);
}

static const char *colour_of(int place) {
    return place == GPU ? be_executor_gpu_resident.colour : be_executor_serial.colour;
}

static void present_fit(be_section *section, int place, be_lines *chart) {
    double iterations[BE_COUNT(fit_iterations)], times_ns[BE_COUNT(fit_iterations)];
    const size_t count = calibration_of(section->study, place, iterations, times_ns);
    for (size_t i = 0; i < count; i++)
        be_lines_add(chart, place_names[place], colour_of(place), iterations[i],
                     be_exactly(times_ns[i]));
    if (count < 2)
        return;
    const be_model fit = be_model_fit(iterations, times_ns, count);
    be_remark(section, "on the %s a call takes %s, plus %s an iteration", place_names[place],
              be_format_ns(fit.overhead_ns).text, be_format_ns(fit.item_ns).text);
}

/* Returns the largest of the budgets' median misses, in percent; NaN if there is none. */
static double present_misses(const be_section *section, int place, int method, be_lines *chart) {
    static const char *const colours[METHODS] = {BE_WINE, BE_INDIGO, BE_TEAL};
    double worst = NAN;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (strcmp(m->group, place_names[place]) != 0 ||
            strcmp(m->label, method_names[method]) != 0 || !m->size)
            continue;
        double misses[BE_MAX_SAMPLES];
        for (size_t i = 0; i < m->samples.count; i++)
            misses[i] = 100 * fabs(m->samples.ns[i] / (double)m->size - 1);
        const be_interval miss = be_median(misses, m->samples.count);
        worst = fmax(worst, miss.median);
        be_lines_add(chart, be_textf("%s: %s", m->group, m->label).text, colours[method],
                     (double)m->size, be_at_least(miss, 0.001));
    }
    return worst;
}

static be_text budgets_tried(const be_study *study, int place) {
    uint64_t least = UINT64_MAX, most = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (strcmp(m->group, place_names[place]) == 0 &&
            strcmp(m->label, method_names[METHODS - 1]) == 0)
            least = BE_MIN(least, m->size), most = BE_MAX(most, m->size);
    }
    return least == most ? be_textf("a budget of %s", be_format_ns((double)most).text)
                         : be_textf("budgets of %s to %s", be_format_ns((double)least).text,
                                    be_format_ns((double)most).text);
}

static void present(be_section *section) {
    be_lines misses = {.x = {.label = "budget", .unit = BE_UNIT_NS},
                       .y = {.label = "a call's miss, either way", .unit = BE_UNIT_PERCENT},
                       .level = 2};
    be_lines fits = {.x = {.label = "iterations"},
                     .y = {.label = "time for one call", .unit = BE_UNIT_NS}};
    for (int place = 0; place < PLACES; place++) {
        double worst[METHODS];
        for (int method = 0; method < METHODS; method++)
            worst[method] = present_misses(section, place, method, &misses);
        if (isfinite(worst[SCALED] + worst[FITTED] + worst[CLOCKED]))
            be_headline(
                section,
                "on the %s, the median call misses %s by up to %s%% with a "
                "refined fit, %s%% by watching a clock, and %s%% if scaled from one short call",
                place_names[place], budgets_tried(section->study, place).text,
                be_format_number(worst[FITTED]).text, be_format_number(worst[CLOCKED]).text,
                be_format_number(worst[SCALED]).text);
        present_fit(section, place, &fits);
    }
    be_lines_draw(&misses, section, "miss", "How far a call misses its budget; the line marks 2%");
    be_lines_draw(&fits, section, "fit", "The calibration: time against iterations");
}

const be_experiment be_experiment_deadline = {
    .name = "deadline",
    .question = "How do you make a loop or a kernel run for a given time?",
    .seconds = 5,
    .measure = measure,
    .present = present,
};
