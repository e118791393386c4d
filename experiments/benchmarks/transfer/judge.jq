# From a program's lines "ROUND CACHE WAY SIZE NS" and breakeven's sweep, a row for each cache.

def median: sort | .[length / 2 | floor];

# Where a curve of [size, time over serial's] passes 1, on logarithmic axes: the cut that leaves the
# least on the wrong side of it, so that one odd size cannot move it. null if it never wins.
def crossing:
  . as $curve
  | [range(length + 1) as $cut | {$cut, lead: ([$curve[$cut:][][1] | log] | add // 0)}]
  | min_by(.lead).cut as $cut
  | if $cut == ($curve | length) then null
    elif $cut == 0 then $curve[0][0]
    else ($curve[$cut - 1] | map(log)) as [$from, $above] | ($curve[$cut] | map(log)) as [$to, $below]
      | $from + ($to - $from) * $above / ($above - $below) | exp | round
    end;

# Each way's time over serial's in the same round, in the median.
def against_serial:
  group_by(.round) | map(map({(.way): .ns}) | add | .serial as $serial | map_values(. / $serial))
  | . as $rounds | .[0] | with_entries(.key as $way | .value = ($rounds | map(.[$way]) | median));

[inputs | split(" ") | {round: .[0], cache: .[1], way: .[2], size: (.[3] | tonumber), ns: (.[4] | tonumber)}]
| ("warm", "fresh") as $cache
| [map(select(.cache == $cache)) | group_by(.size)[] | {size: .[0].size} + against_serial] as $sizes
| ($sweep[0] | if $cache == "fresh" then .fresh else . end).break_even as $ours
| def versus($way; $executor):
    {theirs: ($sizes | map([.size, .[$way]]) | crossing),
     ours: ($ours[] | select(.challenger == $executor) | {verdict, size, low, high})};
  {program: $name, $cache, openmp: versus("openmp"; "openmp"), plan: versus("plan"; "pool"),
   advice: ($sizes | map({size, regret: (.advised / ([.serial, .openmp, .plan] | min))})
            | {mean: (map(.regret | log) | add / length | exp), worst: max_by(.regret),
               over: map(select(.regret > 1.15)) | length, sizes: length}),
   $sizes}
