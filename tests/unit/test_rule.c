/* The rule for two sizes, on made-up machines whose right rule is known. */
#include "stats/rule.h"
#include "tests/support/support.h"

typedef double cost_fn(int number, double m, double n, double scale);

static be_rule_point point_at(cost_fn *cost, double scale, double m, double n, be_random *noise) {
    be_rule_point point = {.sizes = {{(uint64_t)round(m), (uint64_t)round(n)}}};
    double best = INFINITY;
    for (int i = 0; i < 3; i++) {
        point.regrets[i] =
            cost(i, round(m), round(n), scale) * exp(noise ? 0.03 * random_normal(noise) : 0);
        best = fmin(best, point.regrets[i]);
    }
    for (int i = 0; i < 3; i++)
        point.regrets[i] = fmin(point.regrets[i] / best, 100);
    return point;
}

/* Fits noisy points, and holds the rule against exact ones that it has not seen. */
static be_rule fit(cost_fn *cost, double scale, uint64_t seed) {
    be_random random = {.seed = seed};
    be_rule_point points[150];
    be_rule rule;
    for (int fresh = 0; fresh < 2; fresh++) {
        for (size_t i = 0; i < BE_COUNT(points); i++) {
            const double m = pow(4000, be_random_unit(&random)),
                         n = pow(4000, be_random_unit(&random));
            points[i] = point_at(cost, scale, m, n, fresh ? NULL : &random);
        }
        if (!fresh)
            assert_ok(be_rule_fit(points, BE_COUNT(points), 3, &rule, &error));
    }
    assert_true(be_rule_regret_on(&rule, points, BE_COUNT(points)).mean < 1.05);
    return rule;
}

static double by_product(int number, double m, double n, double scale) {
    return (const double[]){m * n, scale + m * n / 4, 2 * (scale + m * n)}[number];
}

static double by_rows(int number, double m, double n, double scale) {
    return (const double[]){m * n, n * (sqrt(scale) + m / 4), 9 * m * n}[number];
}

static double three_ranges(int number, double m, double n, double scale) {
    return (const double[]){m * n, scale / 100 + m * n / 4, scale * 5 + m * n / 30}[number];
}

static void one_clause_is_enough_where_one_is_right(void **state) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        const double scale = 2000.0 * (double)seed;
        be_rule rule = fit(by_product, scale, seed);
        assert_int_equal(rule.count, 1);
        assert_memory_equal(rule.at->powers, ((int[]){1, 1}), sizeof rule.at->powers);
        assert_near(log(rule.at->threshold), log(scale * 4 / 3), 0.3);
        rule = fit(by_rows, scale, seed);
        assert_int_equal(rule.count, 1);
        assert_memory_equal(rule.at->powers, ((int[]){1, 0}), sizeof rule.at->powers);
    }
}

static void three_alternatives_get_two_clauses(void **state) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        const be_rule rule = fit(three_ranges, 10000, seed);
        assert_int_equal(rule.count, 2);
        assert_int_equal(be_rule_pick(&rule, (be_size_pair){{2, 2}}), 0);
        assert_int_equal(be_rule_pick(&rule, (be_size_pair){{70, 70}}), 1);
        assert_int_equal(be_rule_pick(&rule, (be_size_pair){{4000, 4000}}), 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_clause_is_enough_where_one_is_right),
        cmocka_unit_test(three_alternatives_get_two_clauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
