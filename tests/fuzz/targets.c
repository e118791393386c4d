#include "tests/fuzz/targets.h"

#include "base/parse.h"
#include "experiments/experiment.h"
#include "kernels/workloads.h"
#include "report/export/c_header.h"
#include "report/export/exports.h"
#include "report/html/explorer.h"
#include "report/machine.h"
#include "report/sections/assemble.h"
#include "report/sections/comparison.h"
#include "runtime/profile/profile.h"
#include "stats/advice.h"
#include "subjects/command/output.h"
#include "subjects/command/where.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>

static be_error error;

static FILE *file_of(const char *bytes, size_t count) {
    FILE *file = fdopen(memfd_create("case", 0), "w+");
    fwrite(bytes, 1, count, file);
    rewind(file);
    return file;
}

static bool sizes(const char *bytes, size_t count) {
    char *text = strndup(bytes, count);
    uint64_t size = 1;
    double ns = 0;
    be_list list;
    const bool is_size = be_parse_size(text, 1, BE_MAX_SIZE, &size, &error) == BE_OK,
               is_time = be_parse_duration(text, &ns, &error) == BE_OK;
    const bool is_list =
        be_parse_list(text, 1, BE_MAX_SIZE, BE_STEPS_SIZES, &list, &error) == BE_OK;
    free(text);
    assert(size >= 1 && size <= BE_MAX_SIZE && ns >= 0 && ns <= 864e11);
    for (size_t i = 0; is_list && i < list.count; i++)
        assert(list.values[i] > (i ? list.values[i - 1] : 0) && list.values[i] <= BE_MAX_SIZE);
    return is_size || is_time || is_list;
}

/* atoi takes nearly any text, so it is read but has no say. */
static bool numbers(const char *bytes, size_t count) {
    const struct {
        const be_workload *workload;
        const char *name, *column;
    } readers[] = {{&be_workload_reduce, "n.txt"},
                   {&be_workload_determinant, "n.txt"},
                   {&be_workload_atoi, "n.txt"},
                   {&be_workload_polynomial, "n.f32"},
                   {&be_workload_reduce, "n.txt", "2"},
                   {&be_workload_atoi, "n.txt", "a"},
                   {&be_workload_canny, "n"}};
    bool accepted = false;
    for (size_t i = 0; i < BE_COUNT(readers); i++) {
        FILE *file = file_of(bytes, count);
        be_input input = {.column = readers[i].column};
        if (readers[i].workload->load(file, readers[i].name, &input, &error) == BE_OK) {
            assert(input.size <= count || input.width);
            accepted |= i < 2 && input.size > 0;
        }
        fclose(file);
        for (size_t buffer = 0; buffer < BE_MAX_BUFFERS; buffer++)
            free(input.data[buffer]);
    }
    return accepted;
}

static void compare_with_itself(const be_results *loaded) {
    be_digest runs[2];
    be_comparison comparison;
    be_digest_of(loaded, "a", &runs[0], &error);
    runs[1] = runs[0];
    be_compare(runs, 2, false, &comparison, &error);
    assert(comparison.contrasts[0].moved == 0);
    json_t *json = be_comparison_to_json(&comparison);
    assert(json);
    json_decref(json);
    be_comparison_free(&comparison);
    be_digest_free(&runs[0]);
}

/* Whatever is read must also get through all that presents it. */
static bool results(const char *bytes, size_t count) {
    FILE *file = file_of(bytes, count);
    be_results loaded;
    be_report report;
    const bool accepted = be_results_read(&loaded, file, 0, "case", &error) == BE_OK;
    if (accepted &&
        be_report_build(&report, &loaded, (be_canvas){0}, be_present_study, &error) == BE_OK) {
        json_t *sweeps = be_explorer_sweeps(&loaded);
        be_write_explorer(file, sweeps);
        json_decref(sweeps);
        be_write_csv(&loaded, false, file);
        FILE *exported = file_of("", 0);
        be_write_gbench(&loaded, exported, &error);
        rewind(exported);
        json_t *gbench = json_loadf(exported, 0, NULL);
        assert(gbench);
        json_decref(gbench);
        fclose(exported);
        json_decref(be_machine_rows(json_object_get(loaded.header, "machine")));
        compare_with_itself(&loaded);
        be_report_free(&report);
    }
    be_results_free(&loaded);
    fclose(file);
    return accepted;
}

static bool profiles(const char *bytes, size_t count) {
    FILE *file = file_of(bytes, count);
    be_profile *profile;
    const bool accepted =
        be_profile_load(be_textf("/proc/self/fd/%d", fileno(file)).text, &profile, &error) == BE_OK;
    for (size_t i = 0; accepted && i < profile->count; i++) {
        for (uint64_t size = 1; size <= BE_MAX_SIZE; size *= 1000) {
            be_advice advice;
            assert(be_pick(&profile->tunings[i], size)->threads >= 1);
            if (be_advise(&profile->tunings[i], be_profile_gpu_overheads(profile),
                          (be_question){size, size % 7, size == 1000}, &advice, &error) == BE_OK)
                assert(isfinite(advice.chosen.score_ns) && advice.chosen.call_ns > 0);
        }
    }
    for (size_t i = 0; accepted && i < profile->count; i++)
        be_write_c_header(&(const be_tuning *){&profile->tunings[i]}, 1, file, &error);
    be_profile_free(profile);
    fclose(file);
    return accepted;
}

/* As a condition of --where, and as output in which a metric is sought. */
static bool commands(const char *bytes, size_t count) {
    char *text = strndup(bytes, count);
    const be_program program = {.space = json_pack("[{ss s[ss]}]", "name", "a", "values", "1", "x"),
                                .conditions = (const char *[]){text, NULL},
                                .size_name = "size"};
    const bool accepted = be_check_conditions(&program, &error) == BE_OK;
    json_decref(program.space);
    free(text);
    static be_output output;
    be_reading reading;
    double value;
    be_output_open(&output, "a? ?(-?[0-9.]*[a-z]?)", &error);
    be_output_listen(&output).hear(&output, BE_STDOUT, bytes, count);
    be_output_end(&output, 0, &reading);
    be_output_close(&output);
    if (be_metric_read(reading.figure.text, &value, &error) == BE_OK)
        assert(be_cost_of(BE_LOWER, value) > 0);
    return accepted;
}

const fuzz_target fuzz_targets[] = {{"sizes", sizes},       {"commands", commands},
                                    {"numbers", numbers},   {"results", results},
                                    {"profiles", profiles}, {NULL, NULL}};
