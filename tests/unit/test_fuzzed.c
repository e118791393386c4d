/* The fuzzers' seeds and findings. A case whose name starts with "bad" must be refused. */
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

#include <glob.h>

static void each_case_is_accepted_or_refused_as_its_name_says(void **state) {
    static char bytes[1 << 16];
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        glob_t found;
        assert_int_equal(
            glob(be_pathf("tests/fuzz/cases/%s/*", target->name).text, 0, NULL, &found), 0);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            FILE *file = fopen(found.gl_pathv[i], "re");
            assert_non_null(file);
            const size_t count = fread(bytes, 1, sizeof bytes, file);
            fclose(file);
            if (target->accepts(bytes, count) != !strstr(found.gl_pathv[i], "/bad"))
                fail_msg("%s", found.gl_pathv[i]);
        }
        globfree(&found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_is_accepted_or_refused_as_its_name_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
