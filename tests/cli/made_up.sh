#!/usr/bin/env bash
# A client of `between` that makes its times up. Each argument is NAME=NS, where NS is an expression
# of n, or of m and n. `first` is 1 in a process's first call, and `noise` is from 0 to 99.
say() { printf '%s\n' "$@" >&"$BREAKEVEN_BETWEEN"; }
times=("${@#*=}") names=("${@%%=*}") first=1
say "breakeven-between 1" "${names[@]/#/alternative }" ready
# shellcheck disable=SC2034 # the expressions use them
while read -r -u "$BREAKEVEN_BETWEEN" verb index batches calls _ seed m n; do
    [[ $verb == time ]] || { say unchecked && continue; }
    n=${n:-$m} noise=$((seed % 100))
    echo "${names[index]} $n" >>asked
    [[ ! -e stall ]] || ((n < 1000)) || { touch stalled && sleep 600; }
    say "took $((batches * calls * (times[index])))"
    first=0
done
