# From lines "RUNTIME:THREADS MICROSECONDS": each runtime at its best count, and the loop against the best.

def median: sort | .[length / 2 | floor];
def rounded: . * 100 | round / 100;

[inputs | split(" ") | {way: .[0], ms: (.[1] | tonumber / 1000)}]
| group_by(.way) | map({runtime: (.[0].way | split(":")[0]), way: .[0].way, ms: (map(.ms) | median)})
| group_by(.runtime) | map(min_by(.ms)) | INDEX(.runtime) as $best
| ($best | del(.loop, .state) | [.[]] | sort_by(.ms)) as $others
| "\($case): the loop \($best.loop.ms | rounded), \($best.loop.ms / $others[0].ms | rounded)×"
  + if $best.state then ", and with its state \($best.state.ms / $others[0].ms | rounded)×" else "" end
  + "; \($others | map("\(.way) \(.ms | rounded)") | join(", "))"
