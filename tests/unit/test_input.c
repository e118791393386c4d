/* Users' files, as they really save them. */
#include "kernels/workloads.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <unistd.h>

static void messy_numbers_read_like_clean_ones(void **state) {
    static const char *const cases[][2] = {
        {"1.5\n-2\n300\n", ""},
        {"1.5\r\n\r\n-2\r\n300", ""},
        {"1.5\r-2\r300\r", ""},
        {"\xef\xbb\xbf"
         "1.5,-2,300",
         ""},
        {"  1.5 ;\t-2.0, +3e2;\n;;\n", ""},
        {"\"1.5\",\"-2\"\n\"300\"\n", ""},
        {"value\n1.5\n-2\n300\n", "skipped line 1 as a title or header"},
        {"\nRun 3 of 5, 2024-01-05\n\n# 1 2 3\na;b;c\n1.5;-2;300\n",
         "skipped lines 2 to 5 as a title or header"},
        {"x,2023,2024\n1.5,-2,300", "skipped line 1 as a title or header"},
        {"2024 results\n1.5 -2 300", "skipped line 1 as a title or header"},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_input input;
        assert_ok(
            load_text(&be_workload_reduce, "a.csv", cases[i][0], strlen(cases[i][0]), &input));
        assert_int_equal(input.size, 3);
        assert_memory_equal(input.data[0], ((float[]){1.5F, -2, 300}), 3 * sizeof(float));
        assert_string_equal(input.note, cases[i][1]);
        free_input(&input);
    }
}

static void commas_separate_once_the_file_proves_it(void **state) {
    const char *const texts[] = {"x,y\n1,2\n3,4\n", "1,2\n3,-4\n", "1, 2\n3, 4\n", "1,2,3,4"};
    for (size_t i = 0; i < BE_COUNT(texts); i++) {
        be_input input;
        assert_ok(load_text(&be_workload_reduce, "a.csv", texts[i], strlen(texts[i]), &input));
        assert_int_equal(input.size, 4);
        free_input(&input);
    }
}

static void wrong_or_ambiguous_numbers_get_line_and_cause(void **state) {
    static const char *const cases[][2] = {
        {"7\n1,5\n2,25\n", "line 2: '1,5' could be one number with a decimal comma"},
        {",5\n,25\n", "line 1: ',5'"},
        {"1,5\n2,25\n3,1,4\n", "line 1: '1,5'"},
        {"12 kg\n13\n", "line 1: 'kg'"},
        {"1.234,56\n", "decimal comma"},
        {"1,234,567.5\n", "thousands separators"},
        {"\"1,500\"\n", "with no comma"},
        {"1\n\n2\nthree\n4\n", "line 4: 'three' is not a number"},
        {"1 2 x 4\n5\n", "line 1: 'x' is not a number"},
        {"1.5kg\n2\n", "line 1: '1.5kg'"},
        {"x,y\n#DIV/0!,2\n", "line 2: '#DIV/0!'"},
        {"NaN\n2\n", "line 1: 'NaN'"},
        {"1\n0x10\n", "line 2: '0x10'"},
        {"1.5,,3\n", "line 1: the field in column 2 is empty"},
        {"1\n2.5e", "cut off"},
        {"1\n1e39\n", "line 2: 1e39 is too large"},
        {"\xff\xfe"
         "1",
         "UTF-16"},
        {"", "no numbers"},
        {"only\nwords\n", "line 1: 'only' is not a number"},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_refused(&be_workload_reduce, "a.txt", cases[i][0], strlen(cases[i][0]), cases[i][1]);
    assert_refused(&be_workload_reduce, "a.txt", "1\0002\0", 4,
                   "line 1: a zero byte, as in UTF-16");
}

static void a_line_may_be_longer_than_any_buffer(void **state) {
    const size_t count = 200000;
    char *text = malloc(2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        text[i] = "7 "[i % 2];
    be_input input;
    assert_ok(load_text(&be_workload_reduce, "a.txt", text, 2 * count, &input));
    assert_int_equal(input.size, count);
    free_input(&input);
    assert_ok(load_text(&be_workload_atoi, "a.txt", text, 2 * count, &input));
    assert_int_equal(input.size, 1);
    free_input(&input);
    free(text);
}

static void raw_floats(void **state) {
    const float values[] = {6.1F, -2, __builtin_nanf("")};
    be_input input;
    assert_ok(load_text(&be_workload_polynomial, "a.F32", (const char *)values, 8, &input));
    assert_int_equal(input.size, 2);
    assert_memory_equal(input.data[0], values, 8);
    free_input(&input);
    assert_refused(&be_workload_polynomial, "a.f32", (const char *)values, 7, "cut off");
    assert_refused(&be_workload_polynomial, "a.f32", (const char *)values, 12,
                   "float 3 is not a number");
}

static void other_files_named_f32_are_told_by_their_bytes(void **state) {
    static const char *const cases[][2] = {{"1.5\n2.5\n", "it is text"},
                                           {"value\n1.5\n2.5\n3\n", "it is text"},
                                           {"1 2 3 40", "it is text"},
                                           {"\x93NUMPY\x01\x01", "an NPY file"},
                                           {"PK\3\4abcd", "ZIP"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_refused(&be_workload_reduce, "a.f32", cases[i][0], strlen(cases[i][0]), cases[i][1]);
    double doubles[100];
    float floats[100];
    for (size_t i = 0; i < BE_COUNT(doubles); i++)
        floats[i] = (float)(doubles[i] = (double)(be_random_at(1, i) % 100000) / 997);
    assert_refused(&be_workload_reduce, "a.f32", (const char *)doubles, sizeof doubles,
                   "8-byte doubles");
    for (size_t count = 1; count <= BE_COUNT(floats); count++) {
        be_input input;
        assert_ok(load_text(&be_workload_reduce, "a.f32", (const char *)floats, 4 * count, &input));
        free_input(&input);
    }
}

static void matrices_must_be_whole_and_fit(void **state) {
    static const char *const cases[][2] = {
        {"1 0 0 0 1 0 0 0 1\n\n1 2 3\n4 5\n", "line 3: the last matrix has 5 of its 9"},
        {"1 0 0 0 1.5 0 0 0 1", "line 1: 1.5 is not a whole number"},
        {"2147483648 0 0 0 1 0 0 0 1", "fits in 32 bits"},
        {"2097152 0 0\n0 2097152 0\n0 0 2097152",
         "line 3: the determinant of the matrix from line 1 is 9.22e+18"},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_refused(&be_workload_determinant, "a.txt", cases[i][0], strlen(cases[i][0]),
                       cases[i][1]);
}

static void records_skip_headers_and_blank_lines(void **state) {
    const char text[] = "\xef\xbb\xbfid\r\n\r\n 12\r\n \t\r\nx\r\n-3,5";
    be_input input;
    assert_ok(load_text(&be_workload_atoi, "a.txt", text, strlen(text), &input));
    assert_int_equal(input.size, 3);
    assert_memory_equal(input.data[0], " 12\nx\n-3,5\n", 11);
    assert_non_null(strstr(input.note, "skipped line 1 as a title or header; 2 records are not "
                                       "just a whole number, the first on line 5"));
    free_input(&input);
}

static void files_past_a_limit_are_refused_unread(void **state) {
    const be_workload *const workloads[] = {&be_workload_reduce, &be_workload_atoi,
                                            &be_workload_canny};
    for (size_t i = 0; i < BE_COUNT(workloads); i++) {
        FILE *sparse = tmpfile();
        assert_int_equal(ftruncate(fileno(sparse), (off_t)65 << 30), 0);
        be_input input = {0};
        assert_fails(workloads[i]->load(sparse, "big", &input, &error), BE_FAILED,
                     "larger than the limit");
        assert_int_equal(ftell(sparse), 0);
        fclose(sparse);
    }
    assert_refused(&be_workload_canny, "a", "P5 30000 30000 255 ", 19, "limit of 500M pixels");
}

static void input_is_cut_or_repeated_to_the_size(void **state) {
    be_input input;
    assert_ok(load_text(&be_workload_reduce, "a.txt", "1 10 100", 8, &input));
    be_problem problem = be_problem_of(&be_workload_reduce, 1, BE_ISA_PORTABLE);
    problem.input = &input;
    const uint64_t cases[][2] = {{2, 11}, {300001, 11100001}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_solo run;
        assert_ok(solve(&run, *state, &problem, cases[i][0], (be_config){"pool", .threads = 2}));
        assert_near(*(double *)run.data.storage.job.result, (double)cases[i][1], 0);
        be_solo_close(&run);
    }
    free_input(&input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messy_numbers_read_like_clean_ones),
        cmocka_unit_test(commas_separate_once_the_file_proves_it),
        cmocka_unit_test(wrong_or_ambiguous_numbers_get_line_and_cause),
        cmocka_unit_test(a_line_may_be_longer_than_any_buffer),
        cmocka_unit_test(raw_floats),
        cmocka_unit_test(other_files_named_f32_are_told_by_their_bytes),
        cmocka_unit_test(matrices_must_be_whole_and_fit),
        cmocka_unit_test(records_skip_headers_and_blank_lines),
        cmocka_unit_test(files_past_a_limit_are_refused_unread),
        cmocka_unit_test(input_is_cut_or_repeated_to_the_size),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
