# The lines that the benchmark prints. The input has a list of times for each round.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def ms: if . == null then "unknown" else "\(. / 1e6 | round) ms" end;
def percent: "\(. * 1000 | round / 10)%";
def saved: map(.[0] - .[1]) | median;
def watching: "watching adds \(map(last / first - 1) | median | percent)";
def place: if .file then "\(.file | sub(".*/"; "")):\(.line)" else .function // (.module // "" | sub(".*/"; "")) end;

# A twin that uses the GPU still has to start CUDA, which is a true cost and is left out here.
def promised: ([.costs[] | select(.kind != "cuda-start") | .saving_ns // 0] | add // 0) / .wall_ns;

def twins:
    $ARGS.named as {$kind, $line, plain: [$plain], mended: [$mended]}
    | $plain.costs[0] as $top
    | "\($kind): \(if $top.kind == $kind and $top.line == $line then "found" else "MISSED, for \($top.kind) at \($top | place)" end)"
      + "; \($top.calls / $plain.wall_ns * 1e9 | round) calls a second"
      + "; estimated \($top.saving_ns | ms) of \($plain.wall_ns | ms), real \(saved | ms) of \(map(first) | median | ms)"
      + " (\(($top.saving_ns // 0) / saved - 1 | percent)); the twin is promised \($mended | promised | percent); \(watching)";

def edits:
    [$ARGS.named.tuned[0].regions[] | select(.advice and (.advice | contains("N)") | not))] as $edits
    | "edits: \($edits | map(.advice) | join(", ")); estimated \($edits | map(.gain_ns) | add | ms), real \(saved | ms) of \(map(first) | median | ms)";

def real:
    $ARGS.named as {$name, plain: [$plain]}
    | "\($name): \($plain.wall_ns | ms); \(watching); \($plain.summary[0])";
