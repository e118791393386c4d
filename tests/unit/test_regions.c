/* Advice on a command's regions, from made-up figures. */
#include "stats/regions.h"
#include "tests/support/support.h"

#include <stdlib.h>

/* 900 calls of 1 µs that take 5 µs in parallel, and 100 of 1 ms that take a quarter. */
static void only_the_short_calls_of_a_region_are_made_serial(void **state) {
    const be_call_lengths serial = {.calls = {[20] = 900, [40] = 100},
                                    .ns = {[20] = 900e3, [40] = 100e6}},
                          parallel = {.calls = {[24] = 900, [36] = 100},
                                      .ns = {[24] = 4500e3, [36] = 25e6}};
    const be_serial_gain gain = be_gain_of_serial(&serial, &parallel);
    assert_float_equal(gain.gain_ns, 3600e3, 1);
    assert_float_equal(gain.share, 0.9, 1e-6);
    assert_float_equal(gain.below_ns, 1000, 1e-3);
    assert_float_equal(be_gain_of_serial(&serial, &serial).gain_ns, 0, 1e-3);
    assert_float_equal(be_gain_of_serial(&(be_call_lengths){0}, &parallel).gain_ns, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_short_calls_of_a_region_are_made_serial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
