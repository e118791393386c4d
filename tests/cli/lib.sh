# shellcheck shell=bash
# What the command-line tests share. A test is a function named test_*, which runs in an empty
# folder and fails at its first failing command. Each script ends by calling run_tests.

ROOT=$PWD
export ROOT
breakeven() { "$BUILD/breakeven" "$@"; }

# expect STATUS COMMAND...: runs it into the files out and err.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [[ $status == "$wanted" ]] || {
        echo "exit $status, not $wanted: $*"
        cat out err
        return 1
    }
}

# has FILE TEXT
has() { grep -qF -- "$2" "$1" || { echo "no '$2' in $1:" && head -c 3000 "$1" && false; }; }
lacks() { [[ -f $1 ]] && ! grep -F -- "$2" "$1" | cut -c -200 | grep .; }

# holds JQ-CONDITION [JQ-OPTION...]: about the JSON in out.
holds() { jq -e "${@:2}" "$1" out >/dev/null || { echo "not true: $1" && head -c 3000 out && false; }; }

# refuses STATUS TEXT ARGUMENT...: breakeven exits so, and says so on stderr.
refuses() { expect "$1" breakeven "${@:3}" && has err "$2"; }

# is_gone PID: the process ends within a few seconds. Nothing may be there to reap it.
is_gone() {
    for _ in {1..100}; do
        grep -qs '^State:.[^Z]' "/proc/$1/status" || return 0
        sleep 0.05
    done
    return 1
}

# soon COMMAND...: it succeeds within a minute.
soon() {
    for _ in {1..3000}; do
        ! "$@" 2>/dev/null || return 0
        sleep 0.02
    done
    return 1
}

# build_program CC-ARGUMENT...: against the shared library, with the sanitizers that it has.
build_program() {
    local sanitizers=()
    ln -sf "$BUILD"/libbreakeven.so.0.* libbreakeven.so.0
    ! nm -D libbreakeven.so.0 | grep __asan_init >/dev/null || sanitizers=("-fsanitize=address,undefined")
    cc "${sanitizers[@]}" "$@" -I"$ROOT/include" libbreakeven.so.0 -Wl,-rpath,"$PWD"
}

skip() { exit 77; }

need_gpu() {
    expect 0 breakeven machine --json
    [[ $(jq '.gpus | length' out) == 0 ]] || return 0
    [[ ${REQUIRE_GPU:-} == 1 ]] || skip
    echo "REQUIRE_GPU=1, but: $(jq -r .no_gpu_reason out)"
    return 1
}

run_tests() {
    local name number=0 folder log
    for name in $(compgen -A function test_); do
        number=$((number + 1))
        folder=$(mktemp -d)
        log=$(
            exec 2>&1
            set -eEo pipefail
            trap 'echo "failed at line $LINENO: $BASH_COMMAND"' ERR
            cd "$folder"
            export XDG_CACHE_HOME=$folder/cache
            "$name"
        )
        case $? in
        0) echo "ok $number - $name" ;;
        77) echo "ok $number # SKIP $name" ;;
        *) printf 'not ok %d - %s\n%s\n' "$number" "$name" "$log" ;;
        esac
        rm -rf "$folder"
    done
}
