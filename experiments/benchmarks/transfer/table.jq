# The rows of judge.jq as a table.

def rounded: . * 100 | round / 100;

def cells:
  [(.theirs // "never"), (.ours.size // .ours.verdict),
   if .theirs and .ours.size then [.theirs / .ours.size, .ours.size / .theirs] | max | "\(rounded)×"
   elif .theirs == null and .ours.verdict == "never" then "agree"
   else "differ" end];

[["program", "cache", "OpenMP: theirs", "ours", "apart", "plan: theirs", "ours", "apart", "advice: mean", "worst", "at", "over 1.15"],
 (.[] | [.program, .cache] + (.openmp | cells) + (.plan | cells)
        + (.advice | [(.mean | rounded), (.worst.regret | rounded), .worst.size, "\(.over) of \(.sizes)"]))]
| map(map(tostring))
| (transpose | map(map(length) | max)) as $widths
| .[] | [., $widths] | transpose | map(.[0] + " " * (.[1] - (.[0] | length) + 2)) | add
