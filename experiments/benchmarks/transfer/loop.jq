# From lines "PROGRAM CACHE SIZE ROUND LABEL NS", a row for each program and cache.

def median: sort | .[length / 2 | floor];
def rounded: . * 100 | round / 100;

# The best fixed choice is that with the least median, and the others are set against it round by round.
def against_best:
  (map(select(.way | startswith("fixed"))) | group_by(.way) | min_by(map(.ns) | median)[0].way) as $best
  | (group_by(.round) | map(map({(.way): .ns}) | add)) as $rounds
  | {size: .[0].size, extra_ns: ($rounds | map(.loop - .["fixed-1"]) | median)}
    + ($rounds[0] | with_entries(.key as $way | .value = ($rounds | map(.[$way] / .[$best]) | median)));

def summary($way):
  if .[0][$way] then "\(map(.[$way] | log) | add / length | exp | rounded) / \(map(.[$way]) | max | rounded)" else "-" end;

[inputs | split(" ") | {case: .[:2], size: (.[2] | tonumber), round: .[3], way: .[4], ns: (.[5] | tonumber)}]
| [["program", "cache", "loop: mean / worst", "at", "OpenMP", "with a tuned if()", "oneTBB", "the loop at 8 items"],
   (group_by(.case)[] | .[0].case + (group_by(.size) | map(against_best) | .[0].extra_ns as $extra | .[1:]
     | [summary("loop"), max_by(.loop).size, summary("openmp"), summary("openmp-if"), summary("tbb"),
        "\($extra * 10 | round / 10) ns more"]))]
| map(map(tostring))
| (transpose | map(map(length) | max)) as $widths
| .[] | [., $widths] | transpose | map(.[0] + " " * (.[1] - (.[0] | length) + 2)) | add
