#include "tests/support/support.h"

#include "runtime/label.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>

be_error error;

void check_status(be_status found, be_status expected, const char *words, const char *file,
                  int line) {
    if (found == expected && (found == BE_OK || strstr(error.message, words)))
        return;
    print_error("status %d (\"%s\"), but expected %d (\"%s\")\n", found,
                found == BE_OK ? "" : error.message, expected, words);
    _fail(file, line);
}

void check_near(double found, double expected, double tolerance, const char *file, int line) {
    if (fabs(found - expected) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", found, tolerance, expected);
    _fail(file, line);
}

int rig_set_up(void **state) {
    static be_rig rig = {.gpu = {.absence = {"the test has none"}}};
    *state = &rig;
    return (int)be_machine_load(&rig.machine, &error);
}

int rig_tear_down(void **state) {
    be_rig *rig = *state;
    be_gpu_stop(&rig->gpu);
    be_machine_free(&rig->machine);
    return 0;
}

be_status solve(be_solo *result, be_rig *rig, const be_problem *problem, uint64_t size,
                be_config config) {
    return be_solo_open(result, rig, problem, size, be_config_for(be_executor_of(&config), config),
                        &error);
}

void solve_awkward_sizes(be_rig *rig, const be_problem *problem, be_config config) {
    static const uint64_t sizes[] = {0, 1, 2, 3, 5, 17, 31, 65, 193, 1023, 8193, 70001};
    for (size_t i = 0; i < BE_COUNT(sizes); i++) {
        be_solo run;
        be_status status = solve(&run, rig, problem, sizes[i], config);
        /* The second call starts from whatever the first left behind. */
        if (status == BE_OK)
            status = be_drive_verify(&run.plan, &error);
        be_solo_close(&run);
        if (status != BE_OK)
            fail_msg("%s at %d on %s, %s: %s", problem->workload.name, (int)sizes[i],
                     be_config_label(&config, BE_LABEL_FULL).text, be_isa_names[problem->isa],
                     error.message);
    }
}

be_status load_text(const be_workload *workload, const char *name, const char *bytes, size_t count,
                    be_input *input) {
    FILE *file = tmpfile();
    fwrite(bytes, 1, count, file);
    rewind(file);
    *input = (be_input){0};
    const be_status status = workload->load(file, name, input, &error);
    fclose(file);
    return status;
}

void assert_refused(const be_workload *workload, const char *name, const char *bytes, size_t count,
                    const char *words) {
    be_input input;
    assert_fails(load_text(workload, name, bytes, count, &input), BE_FAILED, words);
    free_input(&input);
}

void free_input(be_input *input) {
    for (size_t i = 0; i < BE_COUNT(input->data); i++)
        free(input->data[i]);
}

static be_path scratch_root;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch_root.text, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

be_path scratch_folder(void) {
    if (!*scratch_root.text) {
        scratch_root =
            be_pathf("%s/breakeven-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
        assert_non_null(mkdtemp(scratch_root.text));
        atexit(remove_scratch);
    }
    be_path folder = be_pathf("%s/XXXXXX", scratch_root.text);
    assert_non_null(mkdtemp(folder.text));
    return folder;
}

void write_file(const char *folder, const char *name, const char *text) {
    const be_path path = be_pathf("%s/%s", folder, name);
    assert_ok(be_make_folder(
        be_pathf("%.*s", (int)(strrchr(path.text, '/') - path.text), path.text).text, &error));
    be_draft draft;
    assert_ok(be_draft_open(&draft, path.text, &error));
    fputs(text, draft.stream);
    assert_ok(be_draft_publish(&draft, &error));
}

double random_normal(be_random *random) {
    const double radius = sqrt(-2 * log(1 - be_random_unit(random)));
    return radius * cos(2 * M_PI * be_random_unit(random));
}
