# shellcheck shell=bash
# Bash completion for breakeven. It asks the program itself, so it knows every command and option.

_breakeven() {
    local program=$1 word=$2 before=$3 command=${COMP_WORDS[1]} words=
    listed() { "$program" list 2>/dev/null | sed -nE "/^$1/,/^\$/s/^  ([a-z][a-z-]*) .*/\1/p"; }
    if ((COMP_CWORD == 1)); then
        words=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+) .*/\1/p')
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | sed -nE 's/^  (--[a-z-]+).*/\1/p')
    else
        case $before in
        --executor | --executors) words=$(listed Executors) ;;
        --pin) words="compact scatter none" ;;
        --cache) words="warm fresh cold" ;;
        --memory) words="pinned pageable pageable-plain" ;;
        --launch) words="default plain graph" ;;
        --wait) words="spin yield sleep join" ;;
        --isa) words="portable avx2 avx512" ;;
        --format) [[ $command == report ]] && words="pdf png" || words="csv gbench c python" ;;
        --input | --output | --out | --profile | --stdin | --) ;;
        *)
            case $command in
            experiments) words=$(listed Experiments) ;;
            run | sweep | tune | advise | list) words=$(listed Workloads) ;;
            esac
            ;;
        esac
    fi
    unset -f listed
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _breakeven breakeven
