# From lines of "NAME SIZE NS": the size from which $challenger's median time stays under the other's.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;

[inputs | split(" ") | {name: .[0], size: (.[1] | tonumber), ns: (.[2] | tonumber)}]
| group_by(.size)
| map({size: .[0].size,
       lead: ((map(select(.name != $challenger).ns) | median) / (map(select(.name == $challenger).ns) | median) | log)})
| (map(.lead <= 0) | rindex(true)) as $last
| if $last == null then .[0].size
  elif $last == length - 1 then null
  else .[$last:$last + 2] as [$a, $b] | $a.size * pow($b.size / $a.size; $a.lead / ($a.lead - $b.lead)) | round
  end
