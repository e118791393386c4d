#!/usr/bin/env bash
# A client of `breakeven between`: the sum of 1 to n, by a loop or by starting awk.
#     breakeven between --sizes 10:100k -- bash client.sh
loop() { for ((k = 1, sum = 0; k <= $1; k++)); do ((sum += k)); done; }
by_awk() { sum=$(awk "BEGIN { for (k = 1; k <= $1; k++) s += k; printf \"%.0f\", s }"); }
ways=(loop by_awk)
say() { printf '%s\n' "$@" >&"$BREAKEVEN_BETWEEN"; }

say "breakeven-between 1" "${ways[@]/#/alternative }" ready
while read -r -u "$BREAKEVEN_BETWEEN" verb index batches calls _ _ size; do
    if [[ $verb != time ]]; then
        say unknown
        continue
    fi
    start=${EPOCHREALTIME//[.,]/}
    for ((call = 0; call < batches * calls; call++)); do "${ways[index]}" "$size"; done
    say "took $(((${EPOCHREALTIME//[.,]/} - start) * 1000))"
done
