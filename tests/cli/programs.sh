# shellcheck shell=bash
# What the tests of tune -- COMMAND share.
source tests/cli/lib.sh

tune() { expect "${status:-0}" breakeven tune --budget 1ms --allow-noise --out run "$@"; }

# keep_as FOLDER: moves the run there, without the marks of a busy machine.
keep_as() {
    sed -i -E 's/"flagged": ?\[[0-9, ]*\]/"flagged":[]/' run/results.jsonl
    mv run "$1"
}
