#!/usr/bin/env bash
# Sizes that do not fit in 31 bits. They need 9 GiB, so `make test-large` runs them and not `make test`.
source tests/cli/lib.sh

# Items of 1 add up to their count.
sums_to_its_size() {
    expect 0 breakeven run reduce --size 2.2G --param value=1 --budget 1ms --output sum "$@"
    [[ $(cat sum) == 2200000000 ]]
}

test_the_cpu_sums_past_2_to_the_31() {
    sums_to_its_size --executor pool --threads 1
}

test_the_gpu_sums_past_2_to_the_31() {
    need_gpu
    sums_to_its_size --executor gpu --streams 1
}

run_tests
