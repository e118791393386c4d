#include "cli/command.h"
#include "cli/session.h"
#include "grade/grader.h"
#include "report/html/grades.h"
#include "report/html/page.h"
#include "report/terminal/terminal.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_HAND_INS = 1000, MOST_THREADS = 4 };

static const double usual_budget_ns = 3e9;

static be_status grade_all(const cli_options *options, be_grader *grader, be_marks *all,
                           be_error *error) {
    BE_TRY(be_grader_open(grader, error));
    be_status status = BE_OK;
    for (size_t i = 0; status == BE_OK && i < options->operand_count; i++) {
        all[i].name = options->operands[i];
        all[i].folder = be_textf("%zu-%.60s", i + 1, be_safe_name(all[i].name).text);
        cli_say("grading %s (%zu of %zu)", all[i].name, i + 1, options->operand_count);
        status = be_grade(grader, &all[i], error);
    }
    be_grader_close(grader);
    return status;
}

static be_status publish(const cli_options *options, json_t *grades, const char *folder,
                         be_error *error) {
    const be_status status = be_write_grades(grades, folder, error);
    if (options->json)
        return status == BE_OK ? cli_print_json(json_pack("{sO}", "hand_ins", grades), error)
                               : status;
    const json_t *first = json_array_get(grades, 0);
    json_t *rows = json_array_size(grades) > 1 ? be_class_rows(grades) : be_hand_in_rows(first);
    be_print_rows(stdout, rows, "");
    json_decref(rows);
    if (json_array_size(grades) == 1)
        printf("\n%g of %g points", be_json_number_at(first, "points"),
               be_json_number_at(first, "out_of"));
    if (status == BE_OK)
        printf("\n" BE_GRADES_FILE ", " BE_REPORT_FILE " and the logs are in %s\n", folder);
    return status;
}

static be_status count_threads(unsigned *threads, be_error *error) {
    be_machine machine;
    BE_TRY(be_machine_load(&machine, error));
    *threads = BE_MIN(machine.usable_cpus, MOST_THREADS);
    be_machine_free(&machine);
    return *threads > 1 ? BE_OK : BE_FAIL(error, BE_FAILED, "a pool cannot be graded on one CPU");
}

static be_status run(const cli_options *options, be_error *error) {
    be_rubric rubric;
    be_grader grader = {.rubric = &rubric,
                        .out = options->out ? options->out : "grades",
                        .budget_ns = options->budget_ns > 0 ? options->budget_ns : usual_budget_ns};
    BE_TRY(be_rubric_load(options->rubric, &rubric, error));
    BE_TRY(count_threads(&grader.threads, error));
    for (size_t i = 0; i < options->operand_count; i++)
        if (access(options->operands[i], F_OK) != 0)
            return BE_FAIL(error, BE_INVALID, "there is no folder %s", options->operands[i]);
    if (access(be_pathf("%s/" BE_RESULTS_FILE, grader.out).text, F_OK) == 0)
        return BE_FAIL(error, BE_INVALID,
                       "--out: '%s' holds a run, whose report this would replace", grader.out);
    int lock;
    BE_TRY(be_make_folder(grader.out, error));
    BE_TRY(be_folder_lock(grader.out, &lock, error));
    be_marks *all = calloc(options->operand_count + 1, sizeof *all);
    be_status status = all ? grade_all(options, &grader, all, error) : BE_NO_MEMORY(error);
    if (status == BE_OK) {
        json_t *grades = be_grades_to_json(&rubric, all, options->operand_count);
        status = publish(options, grades, grader.out, error);
        json_decref(grades);
    }
    free(all);
    close(lock);
    return status;
}

const cli_command cli_grade = {
    .name = "grade",
    .operands = "DIR...",
    .summary = "check and time students' thread pools; their code runs with no sandbox",
    .bit = CLI_GRADE,
    .least_operands = 1,
    .most_operands = MOST_HAND_INS,
    .run = run,
};
