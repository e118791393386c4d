# For each simulated machine and release, the medians at each budget. The true crossing is 100,000.

def median: sort | .[length / 2 | floor];
def confirmed: .verdict == "crosses" and .low;
def width: if confirmed then .high / .low else infinite end;
def cell:
  "\(map(width) | median | if isinfinite then "none" else "\(. * 100 | round / 100)×" end) in \(map(.seconds) | median * 10 | round / 10) s";

"machine\trelease\t\(map(.budget) | unique | map("--budget \(.)") | join("\t"))\tintervals that hold",
(group_by([.machine, .release])[]
 | map(select(confirmed)) as $answered
 | [.[0].machine, .[0].release, (group_by(.budget)[] | cell),
    "\($answered | map(select(.low <= 1e5 and 1e5 <= .high)) | length) of \($answered | length)"]
 | join("\t"))
