#!/usr/bin/env bash
# The assignment's grader, on the solutions and on typical mistakes.
source tests/cli/lib.sh

SOLUTIONS=$ROOT/course/teacher/solutions

can_grade() {
    (($(nproc) > 1)) || skip
    echo 'int main(void) { return 0; }' >empty.c
    if ! cc -fsanitize=thread -fopenmp empty.c || ! setarch -R ./a.out; then skip; fi
}

# mistake NAME STAGE SED-SCRIPT
mistake() {
    mkdir -p "class/$1"
    sed -z "$3" "$SOLUTIONS/$2.c" >"class/$1/$2.c"
    if cmp -s "$SOLUTIONS/$2.c" "class/$1/$2.c"; then false; fi
}

# lost NAME STAGE CHECK TEXT
lost() {
    # shellcheck disable=SC2016 # for jq
    holds '.hand_ins[] | select(.name == "class/" + $name).checks[] | select(.stage == $stage and .check == $check) |
        .points == 0 and (.note | test($text))' --arg name "$1" --arg stage "$2" --arg check "$3" --arg text "$4"
}

test_the_solutions_pass_and_are_plotted() {
    can_grade
    # No test depends on a timing.
    sed -E 's/(speed +[0-9]+) +[0-9.]+ .*/\1 1000000 1k/' "$ROOT/course/rubric.txt" >rubric
    expect 0 breakeven grade "$SOLUTIONS" --rubric rubric --budget 300ms --json
    holds '.hand_ins[0] | .points == 100 and .out_of == 100 and ([.checks[].report | strings] | length) == 3'
    local name
    for name in yours OpenMP "one thread" "breakeven&#39;s pool"; do has "grades/$(jq -r '.hand_ins[0].checks[-1].report' out)" "$name"; done
    [[ -z $(find grades -name 'build-*') ]]
}

test_each_mistake_loses_its_points_and_stops_nothing_else() {
    can_grade
    grep -v speed "$ROOT/course/rubric.txt" >rubric
    mistake early 2-spin 's/while (atomic_load_explicit(&p->unfinished, memory_order_acquire) > 0)/while (0)/'
    mistake counter 4-balance 's/atomic_size_t next/volatile size_t next/; s/atomic_fetch_add(&p->next, chunk)/(p->next += chunk) - chunk/'
    mistake relaxed 2-spin 's/memory_order_acquire/memory_order_relaxed/g'
    # The flag is atomic, but it is set without the mutex: between a worker's look at it and its wait.
    mistake lost 3-sleep 's/unsigned started, calls/_Atomic unsigned started, calls/
        s/\(void \*context) {\n\)    pthread_mutex_lock(&p->mutex);/\1/; s/\(p->calls++;\n\)    pthread_mutex_unlock(&p->mutex);/\1/'
    mistake crash 1-spawn 's/free(p);/*(volatile int *)0 = !p;/'
    mistake quits 1-spawn 's/free(p);/exit(0);/'
    mistake '=typo <b>' 1-spawn 's/free(p);/free(q);/'
    mkdir class/spins class/spawns
    cp "$SOLUTIONS/2-spin.c" class/spins/3-sleep.c
    cp "$SOLUTIONS/1-spawn.c" class/spawns/2-spin.c
    cp -r "$ROOT/course/skeleton" class/
    expect 0 breakeven grade class/* --rubric rubric --json
    lost early 2-spin items "returned"
    lost counter 4-balance races "ThreadSanitizer|twice|not checked"
    lost relaxed 2-spin races "ThreadSanitizer"
    lost lost 3-sleep wakeups "hung|not checked"
    lost crash 1-spawn items "crashed"
    lost quits 1-spawn items "ends the program"
    lost '=typo <b>' 1-spawn items "does not build.*undeclared"
    lost spins 3-sleep idle "of a CPU"
    lost spawns 2-spin reuse "creates threads"
    lost skeleton 1-spawn items "one thread"
    lost skeleton 2-spin items "there is no 2-spin.c"
    has grades/grades.csv "\"class/relaxed\",15,80,"
    lacks grades/report.html "<b>"
    has grades/*-relaxed/2-spin.log "data race"
}

test_copies_are_named_even_if_they_are_laid_out_anew() {
    can_grade
    printf '\xef\xbb\xbf# from Windows\r\n1\titems\t2.5\r\n' >rubric
    mistake own 1-spawn 's/run_share/run_part/g'
    mistake copy 1-spawn 's/    /\t/g'
    expect 0 breakeven grade "$SOLUTIONS" class/own class/copy --rubric rubric --json
    holds '.hand_ins | map(.points) == [2.5, 2.5, 2.5] and .[0].same_as == "class/copy in 1-spawn" and .[1].same_as == null'
}

test_a_bad_rubric_is_named_by_its_line() {
    local line
    for line in '5 items 1' '1 item 1' '1 items 1,5' '1 speed 5' '1 speed 5 1.5 1G' '1,items,5' '2 races 5' '1 items -1'; do
        printf '2 races 5\n%s\n' "$line" >rubric
        refuses 2 "rubric, line 2" grade . --rubric rubric
    done
    echo '1 items 5' | iconv -t UTF-16 >rubric
    refuses 2 "UTF-8" grade . --rubric rubric
    refuses 2 "cannot read" grade . --rubric none
}

run_tests
