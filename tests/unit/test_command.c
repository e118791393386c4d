/* The pure parts of tuning a command: its metric, its conditions, and lines for a shell. */
#include "base/shell.h"
#include "base/visible.h"
#include "subjects/command/output.h"
#include "subjects/command/where.h"
#include "tests/support/support.h"

#include <stdlib.h>

/* The text arrives a byte at a time, as a pipe may give it. */
static uint64_t hear(const char *pattern, const char *text, be_reading *reading) {
    static be_output output;
    assert_ok(be_output_open(&output, pattern, &error));
    const be_pipes pipes = be_output_listen(&output);
    for (; *text; text++)
        pipes.hear(pipes.listener, BE_STDOUT, text, 1);
    const uint64_t digest = be_output_end(&output, 0, reading);
    be_output_close(&output);
    return digest;
}

static void a_metric_is_read_whole(void **state) {
    static const struct {
        const char *pattern, *text;
        double value;
    } cases[] = {
        {"([0-9.]+)", "took 9.5e-05", 9.5e-05},
        {"took ([0-9.]+)", "took 1,200 ms", 1200},
        {"([0-9]+) ms", "took 1,234,567.25 ms", 1234567.25},
        {"([0-9]+) ms", "1\u202f200 ms", 1200},
        {"(-?[0-9]+) s", "9.5E-05 s", 9.5e-05},
        {".*([0-9]+) ms", "total 123 ms", 123},
        {"([0-9]+) ms", "load 1 ms, total 9 ms\nbye", 9},
        {"([0-9.]+)", "It took 12.5. Done.", 12.5},
        {"([0-9]+)", "loss -.25", -0.25},
        {"([0-9]+)", "done...25", 25},
        {"([0-9]+)", "utf-8", 8},
        {"delta(-?[0-9]+)", "delta-5", -5},
        {"rate ([0-9]+)", "rate \033[1;32m42\033[0m", 42},
        {"^([0-9]+),", "12,345,6", 12},
        {"([^,]+)$", "7,250", 250},
        {"=([0-9_ ]+)", "n= 1_000 ", 1000},
        {"loss ([0-9.]+)", "loss 0.3\nloss -0.4", -0.4},
        {"took ([0-9]+) s", "took 7 s\ntook 9.5e-05 s", 9.5e-05},
        {"took ([0-9.]+) s", "took 7 s, took 1,200 s", 1200},
        {"^([0-9]+)$", "7\n12:30\n1,2,3", 7},
        {"t ([0-9.]+)", "t 9.e-05", 9e-05},
        {"t ([0-9.]+)", "t 5e-07\rt 0", 0},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_reading reading;
        double value;
        hear(cases[i].pattern, cases[i].text, &reading);
        assert_ok(be_metric_read(reading.figure.text, &value, &error));
        if (value != cases[i].value)
            fail_msg("'%s' in '%s' gave %g", cases[i].pattern, cases[i].text, value);
    }
}

static void what_is_not_one_number_is_refused(void **state) {
    static const char *const cases[][3] = {
        {"([0-9.]+)", "0,95", "'0,95', which has a decimal comma"},
        {"([0-9.]+)s", "real 1m30.5s", "'1m30.5', which is not one number"},
        {"([0-9.]+)elapsed", "0:01.50elapsed", "'0:01.50'"},
        {"([0-9]+)", "0x1f3", "'0x1f3'"},
        {"took [0-9]+", "took 12", "Put ( ) around"},
        {"loss ([0-9.]+)", "loss 0.3\nloss nan", "'nan'"},
        {"([0-9.]+)s", "1min 30s", "'1min 30'"},
        {"t ([0-9.]+)", "t 0.123D+03", "'0.123D+03'"},
        {"is (.*)", "is nan", "'nan'"},
        {"([0-9]+)", "1e-400", "its size must be"},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_reading reading;
        hear(cases[i][0], cases[i][1], &reading);
        assert_fails(be_metric_read(reading.figure.text, &(double){0}, &error), BE_FAILED,
                     cases[i][2]);
    }
}

static void the_scale_of_its_unit_is_noticed(void **state) {
    static const char *const cases[][2] = {
        {"5 ms", "m"},  {"5µs", "µ"},         {"5 s", ""},       {"5 GB/s", "G"},
        {"5k", "k"},    {"5 minutes", "min"}, {"5  hours", "h"}, {"5 s/it", "s/"},
        {"5 hits", ""}, {"5 misses", ""},     {"5 MKL", ""}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_reading reading;
        hear("[0-9]+", cases[i][0], &reading);
        assert_string_equal(reading.scale.text, cases[i][1]);
    }
}

static void the_digest_leaves_out_only_the_metric(void **state) {
    be_reading unused;
    const uint64_t own = hear("([0-9.]+) ms", "sum 42 in   9.5 ms\n", &unused);
    assert_true(own == hear("([0-9.]+) ms", "sum 42 in 1,200 ms\n", &unused));
    assert_true(own != hear("([0-9.]+) ms", "sum 43 in   9.5 ms\n", &unused));
    assert_true(hear("[0-9]+", "sum 42\n7\n", &unused) == hear("[0-9]+", "sum 42\n8\n", &unused));
    assert_true(hear("[0-9]+", "sum 42\n7\n", &unused) != hear("[0-9]+", "sum 43\n7\n", &unused));
    assert_true(hear(NULL, "a\nb", &unused) != hear(NULL, "b\na", &unused));
}

static double random_value(be_random *random) {
    const double size =
        be_random_unit(random) < 0.1 ? 0 : pow(10, 46 * be_random_unit(random) - 23);
    return strtod(be_textf("%.12g", be_random_unit(random) < 0.5 ? size : -size).text, NULL);
}

static void costs_keep_a_metrics_order_ratios_and_digits(void **state) {
    be_random random = {.seed = 1};
    for (int i = 0; i < 2000; i++) {
        const be_sense sense = i % 2 ? BE_HIGHER : BE_LOWER;
        const double a = random_value(&random), b = random_value(&random),
                     cost = be_cost_of(sense, a), other = be_cost_of(sense, b);
        assert_true(cost > 0 && (cost < other) == (sense == BE_HIGHER ? a > b : a < b));
        assert_true(strtod(be_textf("%.15g", be_value_of(sense, cost)).text, NULL) == a);
        assert_int_equal(be_have_ratio(sense, cost, other), a * b > 0 || a == b);
        if (a * b > 0)
            assert_near(fabs(log(cost / other)), fabs(log(a / b)), 1e-9);
    }
}

static be_status check_condition(const char *text, unsigned *allowed) {
    be_program program = {
        .space = json_loads("[{\"name\": \"tile\", \"values\": [\"8\", \"64\", \"1k\"]},"
                            " {\"name\": \"tile-mode\", \"values\": [\"2\", \"auto\"]}]",
                            0, NULL),
        .conditions = (const char *[]){text, NULL},
        .sizes = {1, {100}},
        .size_name = "size"};
    const be_status status = be_check_conditions(&program, &error);
    *allowed = 0;
    for (size_t i = 0; i < 6; i++)
        *allowed = *allowed * 10 + 1 + be_is_allowed(&program, i, 100);
    json_decref(program.space);
    return status;
}

static void conditions_choose_combinations(void **state) {
    /* A digit for each of (8, 2), (64, 2), (1k, 2), (8, auto), ...: 2 if it is allowed. */
    static const struct {
        const char *text;
        unsigned allowed;
    } cases[] = {
        {"tile*4 <= 256", 221221},
        {"2 + tile * 2 == 130", 121121},
        {"tile - 4 - 4 = 0", 211211},
        {"-(tile-9) > 0 or tile >= 1e3", 212212},
        {"tile * 0.1 * 3 <= 2.4", 211211},
        {"{tile} > size", 112112},
        {"size % tile == 4 && !(tile-mode == \"auto\")", 211111},
        {"tile-mode == 'auto' || tile / tile-mode < 40", 221222},
        {"not tile == 1000 and tile-mode != 2", 111221},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        unsigned allowed;
        assert_ok(check_condition(cases[i].text, &allowed));
        assert_int_equal(allowed, cases[i].allowed);
    }
}

static void a_condition_that_is_wrong_says_why(void **state) {
    static const char *const cases[][2] = {
        {"tiles < 3", "'tiles' is no number"},
        {"tile-mode == auto", "write text in quotes"},
        {"tile <", "a value is needed at its end"},
        {"(tile < 9", "a ) is needed"},
        {"tile < 9)", "a ( is needed"},
        {"tile 9", "an operator"},
        {"1 < tile < 9", "a < b && b < c"},
        {"tile-mode < 3", "with tile=8, tile-mode=auto it calculates with text"},
        {"1 / (tile - 8) > 0", "divides by 0"},
        {"tile < 0", "leaves no combination"},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_fails(check_condition(cases[i][0], &(unsigned){0}), BE_INVALID, cases[i][1]);
}

/* The reference is the shell itself. */
static void a_shell_reads_any_word_back(void **state) {
    be_random random = {.seed = 2};
    const be_path folder = scratch_folder();
    for (int i = 0; i < 60; i++) {
        char word[40] = "", back[sizeof word] = "";
        for (size_t at = 0; at < (size_t)i % sizeof word; at++)
            word[at] = (char)(i % 3 ? 1 + 255 * be_random_unit(&random)
                                    : "\n'\"\\$`!%0 "[(int)(10 * be_random_unit(&random))]);
        char *line = be_shell_line((const char *[]){"printf", "%s", word, NULL});
        for (const char *at = line; *at; at++)
            assert_int_equal(be_control_length(at), 0);
        write_file(folder.text, "line", line);
        FILE *shell = popen(be_pathf("%s %s/line", i % 2 ? "sh" : "bash", folder.text).text, "r");
        assert_int_equal(fread(back, 1, sizeof back - 1, shell), strlen(word));
        assert_int_equal(pclose(shell), 0);
        assert_string_equal(back, word);
        free(line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_metric_is_read_whole),
        cmocka_unit_test(what_is_not_one_number_is_refused),
        cmocka_unit_test(the_scale_of_its_unit_is_noticed),
        cmocka_unit_test(the_digest_leaves_out_only_the_metric),
        cmocka_unit_test(costs_keep_a_metrics_order_ratios_and_digits),
        cmocka_unit_test(conditions_choose_combinations),
        cmocka_unit_test(a_condition_that_is_wrong_says_why),
        cmocka_unit_test(a_shell_reads_any_word_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
