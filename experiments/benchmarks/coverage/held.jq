# From the JSON of several sweeps: how often an interval holds the median of the other runs.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;

# Takes {key, value, low, high}, and judges those whose key most of the runs have.
def held($what; $runs):
  [group_by(.key)[] | select(2 * length > $runs) | . as $same | range(length) as $own
   | ($same | del(.[$own]) | map(.value) | median) as $others
   | $same[$own] | {held: (.low <= $others and $others <= .high), width: (.high / .low)}]
  | if length == 0 then "\($what): none to judge"
    else "\($what): \(map(select(.held)) | length) of \(length) held (\((map(select(.held)) | length) / length * 1000 | round / 10)%), "
      + "with a median high/low of \(map(.width) | median * 100 | round / 100)"
    end;

length as $runs
| ({name: "warm", halves: .}, {name: "fresh", halves: map(.fresh // empty)}) as {$name, $halves}
| ([$halves[].measurements[] | select(.stage == "grid" and .challenger == 0)
    | {key: [.label, .size], value: .median_ns, low: .low_ns, high: .high_ns}] | held("\($name) times"; $runs)),
  ([$halves[].break_even[] | select(.verdict == "crosses" and .low)
    | {key: [.baseline, .challenger, .threads, .streams, .memory], value: .size, low, high}]
   | held("\($name) break-evens"; $runs)),
  "\($name) verdicts: \([$halves[].break_even[].verdict] | group_by(.) | map("\(length) \(.[0])") | join(", "))"
