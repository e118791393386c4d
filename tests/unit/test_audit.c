/* An audit's estimates, from made-up traces whose right answers are worked out by hand. A tick is
 * 1 µs, and every run takes 1 s. */
#include "audit/findings.h"
#include "audit/timeline.h"
#include "base/random.h"
#include "records/audit.h"
#include "records/place.h"
#include "stats/regions.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { START = 1000, RUN = 1000000 };

typedef struct made_up {
    be_probe_table *table;
    be_trace trace;
    be_evidence evidence;
    json_t *audit;
} made_up;

static be_probe_process *add_process(made_up *m, uint64_t begin, uint64_t end) {
    be_probe_process *process = &m->table->processes[m->table->process_count++];
    *process = (be_probe_process){
        .pid = (int32_t)m->table->process_count + 100, .begin = START + begin, .end = START + end};
    return process;
}

static int set_up(void **state) {
    made_up *m = *state = calloc(1, sizeof *m);
    m->table = calloc(1, sizeof *m->table);
    m->trace = (be_trace){.table = m->table,
                          .begin = START,
                          .end = START + RUN,
                          .tick_ns = 1000,
                          .places = json_array()};
    m->evidence = (be_evidence){.trace = &m->trace,
                                .cpus = 4,
                                .wall_ns = 1e9,
                                .prices = {.thread_ns = 30e3,
                                           .pool_ns = 1e3,
                                           .region_ns = 2e3,
                                           .fault_ns = 1e3,
                                           .fault_bytes = 4096,
                                           .driver_ns = 100e6,
                                           .exit_ns = 70e6,
                                           .copy_ns_per_byte = 0.02,
                                           .pin_ns_per_byte = 0.5}};
    add_process(m, 0, RUN);
    return 0;
}

static int tear_down(void **state) {
    made_up *m = *state;
    be_trace_free(&m->trace);
    json_decref(m->audit);
    free(m->table), free(m);
    return 0;
}

/* In the latest process, which uses it for all its life. */
static be_probe_site *add_site(made_up *m, be_activity kind, int line, uint64_t thread,
                               uint64_t calls) {
    be_probe_site *site = &m->table->sites[m->table->site_count++];
    site->kind = kind, site->process = m->table->process_count, site->thread = thread;
    site->calls = calls;
    site->first = be_process_of(&m->trace, site)->begin;
    site->last = be_process_of(&m->trace, site)->end;
    json_array_append_new(m->trace.places,
                          json_pack("{sb ss si ss}", "editable", true, "file", "a.c", "line", line,
                                    "key", be_textf("%d", line).text));
    return site;
}

static void add_span(made_up *m, be_probe_site *site, be_activity kind, uint64_t begin,
                     uint64_t length) {
    m->table->spans[m->table->span_count++] =
        (be_probe_span){START + begin,
                        START + begin + length,
                        (uint32_t)(site - m->table->sites) + 1,
                        site->process,
                        kind,
                        kind < BE_GPU_KERNEL ? 101 : 7};
    if (kind < BE_COST_KINDS) {
        site->first = site->ticks ? site->first : START + begin;
        site->ticks += length;
        site->longest = BE_MAX(site->longest, length);
    }
}

static void analyse(made_up *m) {
    assert_int_equal(be_trace_gather(&m->trace, &error), BE_OK);
    assert_int_equal(be_audit_findings(&m->evidence, &m->audit, &error), BE_OK);
}

/* In ms; -1 for a saving that is unknown. */
static void expect_cost(const made_up *m, int line, double ms, double saving_ms) {
    const json_t *cost;
    BE_JSON_EACH(cost, json_object_get(m->audit, "costs")) {
        if (be_json_number_at(cost, "line") != line)
            continue;
        assert_float_equal((be_json_number_at(cost, "ns") / 1e6), ms, 0.1);
        assert_float_equal(
            (json_is_null(json_object_get(cost, "saving_ns")) ? -1 : be_weight_ns(cost) / 1e6),
            saving_ms, 0.1);
        return;
    }
    fail_msg("line %d has no cost", line);
}

/* The pool keeps 4 of the 20,000 threads, and takes 1 µs for each of 5,000 batches. */
static void a_pool_saves_the_threads_less_its_own_cost_in_a_plain_runs_time(void **state) {
    made_up *m = *state;
    be_probe_site *site = add_site(m, BE_THREAD_CREATE, 41, 1, 20000);
    site->batches = 5000;
    site->overhead = 400000;
    m->table->processes->delays[BE_THREAD_CREATE] = 500000;
    m->evidence.wall_ns = 0.8e9;
    analyse(m);
    expect_cost(m, 41, 400, (500 - 0.1 - 5) * 0.8);
    assert_int_equal(be_json_number_at(m->audit, "threads_created"), 20000);
}

static void threads_that_wait_for_a_cpu_do_not_cost_that_time(void **state) {
    made_up *m = *state;
    be_probe_site *site = add_site(m, BE_THREAD_CREATE, 1, 1, 400);
    site->batches = 100;
    site->overhead = m->table->processes->delays[BE_THREAD_CREATE] = 900000;
    analyse(m);
    expect_cost(m, 1, 36, 36 * 0.99 - 0.1);
}

static void add_contenders(made_up *m, uint64_t threads, uint64_t each) {
    for (uint64_t thread = 1; thread <= threads; thread++)
        add_site(m, BE_LOCK, 5, thread, 100)->overhead = each;
}

static void a_lock_off_the_critical_path_saves_nothing(void **state) {
    made_up *m = *state;
    add_contenders(m, 3, 600000);
    add_site(m, BE_WAIT, 6, 9, 1000)->overhead = m->table->processes->delays[BE_WAIT] = 20000;
    analyse(m);
    expect_cost(m, 5, 600, 0);
    assert_int_equal(be_kind_of_cost(json_array_get(json_object_get(m->audit, "costs"), 0)),
                     BE_WAIT);
}

static void a_path_through_unseen_sleep_gives_no_estimate(void **state) {
    made_up *m = *state;
    add_contenders(m, 3, 600000);
    m->table->processes->delays[BE_UNSEEN_SLEEP] = 900000;
    analyse(m);
    expect_cost(m, 5, 600, -1);
    assert_float_equal((be_json_number_at(m->audit, "unexplained_ns") / 1e6), 900, 0.1);
}

/* Eight threads take turns at 1 s of work, which four CPUs need 250 ms for. */
static void no_saving_needs_more_cpus_than_there_are(void **state) {
    made_up *m = *state;
    add_contenders(m, 8, 875000);
    m->table->processes->delays[BE_LOCK] = 875000;
    m->table->processes->user_ns = 1000000000;
    analyse(m);
    expect_cost(m, 5, 875, 750);
}

static void processes_add_up_only_if_they_run_in_turn(void **state) {
    made_up *m = *state;
    for (uint64_t i = 0; i < 6; i++) {
        const uint64_t begin = i < 2 ? i * 200000 : 500000;
        add_process(m, begin, begin + 200000)->delays[BE_LOCK] = 100000;
        add_site(m, BE_LOCK, i < 2 ? 1 : 2, 1, 10)->overhead = 100000;
    }
    analyse(m);
    expect_cost(m, 1, 200, 200);
    expect_cost(m, 2, 100, 100);
}

static void the_two_sides_of_a_hand_over_are_one_cost(void **state) {
    made_up *m = *state;
    for (int side = 1; side <= 2; side++) {
        be_probe_site *site = add_site(m, BE_WAIT, side, side, 10000);
        site->overhead = 100000 * side;
        site->object = 0x1000;
    }
    m->table->processes->delays[BE_WAIT] = 300000;
    analyse(m);
    assert_int_equal(json_array_size(json_object_get(m->audit, "costs")), 1);
    expect_cost(m, 2, 300, 300);
}

/* 100,000 calls of 2.25 µs on four threads hold 1 µs of work each, and 100 of 2 ms hold 8 ms. */
static void only_a_regions_short_calls_are_promised_a_gain(void **state) {
    made_up *m = *state;
    add_site(m, BE_OPENMP, 9, 0, 0)->region = ++m->table->region_count;
    be_probe_region *region = m->table->regions;
    region->threads = 4;
    region->entries = (uint64_t)100100 << BE_OPEN_BITS;
    region->calls[2] = 100000, region->ticks[2] = 225000;
    region->calls[22] = 100, region->ticks[22] = 200000;
    analyse(m);
    expect_cost(m, 9, 200.2, 125);
    assert_non_null(
        strstr(be_json_string_at(json_array_get(json_object_get(m->audit, "costs"), 0), "remedy"),
               "if(parallel: n > N)"));
}

/* Of 150,000 faults, 10,000 are first touches and 100,000 are the line's. */
static void faults_that_no_line_explains_are_a_cost_of_their_own(void **state) {
    made_up *m = *state;
    add_site(m, BE_PAGE_FAULTS, 3, 1, 100)->slow_bytes = 409600000;
    be_probe_process *process = m->table->processes;
    process->faults = 150000, process->peak_bytes = 40960000, process->system_ns = 400000000;
    analyse(m);
    expect_cost(m, 3, 100, 100);
    expect_cost(m, 0, 40, 40);
}

static void faults_that_a_team_shares_count_once(void **state) {
    made_up *m = *state;
    add_site(m, BE_PAGE_FAULTS, 3, 1, 100)->slow_bytes = 409600000;
    be_probe_process *process = m->table->processes;
    process->faults = 100000, process->main_faults = 25000;
    process->user_ns = 3600000000, process->system_ns = 400000000;
    analyse(m);
    expect_cost(m, 3, 25, 25);
}

static void memory_that_is_never_touched_costs_nothing(void **state) {
    made_up *m = *state;
    add_site(m, BE_PAGE_FAULTS, 3, 1, 100)->slow_bytes = 4096000000;
    m->table->processes->peak_bytes = 409600000;
    m->table->processes->faults = 100300, m->table->processes->system_ns = 900000000;
    analyse(m);
    expect_cost(m, 3, 0.3, 0.3);
}

static void faults_after_a_fork_are_not_taken_for_memory_that_was_given_back(void **state) {
    made_up *m = *state;
    be_probe_process *process = m->table->processes;
    process->faults = 300000, process->system_ns = 400000000, process->forked = true;
    analyse(m);
    assert_int_equal(json_array_size(json_object_get(m->audit, "costs")), 0);
}

/* A parent computes throughout. One child has a lock, and another uses CUDA and ends early. */
static void nothing_is_promised_for_what_a_busy_main_thread_leaves_aside(void **state) {
    made_up *m = *state;
    be_probe_process *parent = m->table->processes, *child;
    parent->main_thread.life_ns = parent->main_thread.cpu_ns = 1000000000;
    parent->main_handle = 1, parent->faults = 200000, parent->system_ns = 400000000;
    for (int thread = 1; thread <= 2; thread++)
        add_site(m, BE_PAGE_FAULTS, thread, thread, 100)->slow_bytes = 409600000;
    child = add_process(m, 0, 200000);
    child->parent = parent->pid, child->delays[BE_LOCK] = 100000;
    add_site(m, BE_LOCK, 3, 1, 10)->overhead = 100000;
    child = add_process(m, 0, 300000);
    child->parent = parent->pid, child->cuda_begin = START + 100000, child->cuda_end = child->end;
    add_span(m, add_site(m, BE_CUDA_START, 4, 1, 1), BE_CUDA_START, 100000, 20000);
    analyse(m);
    expect_cost(m, 1, 100, 100);
    expect_cost(m, 2, 100, -1);
    expect_cost(m, 3, 100, -1);
    expect_cost(m, 4, 100 + 20 + 2 * 70, -1);
}

static void a_process_that_execs_or_is_killed_is_explained_as_far_as_it_was_seen(void **state) {
    made_up *m = *state;
    m->table->processes->end = 0;
    be_probe_process *second = add_process(m, 500000, 900000);
    add_site(m, BE_LOCK, 1, 1, 10)->overhead = 100000;
    second->pid = m->table->processes->pid, second->end = 0;
    analyse(m);
    assert_float_equal((be_json_number_at(m->audit, "unexplained_ns") / 1e6), 100, 0.1);
}

static void use_cuda(made_up *m) {
    m->table->processes->cuda_begin = START + 2000;
    m->table->processes->cuda_end = m->table->processes->end = START + 900000;
}

static void cudas_start_includes_the_driver_and_the_end_of_the_process(void **state) {
    made_up *m = *state;
    use_cuda(m);
    for (int line = 1; line <= 2; line++) {
        be_probe_site *site = add_site(m, BE_CUDA_START, line, 1, 1);
        site->object = 1;
        add_span(m, site, BE_CUDA_START, 200000 * line, 90000 / line / line);
    }
    analyse(m);
    expect_cost(m, 1, 100 + 90 + 22.5 + 100, 312.5);
}

/* Each step launches for 3 µs, and then waits 24 µs for a kernel of 20. Without the wait it would
 * take 20. One more synchronise only waits for a long kernel. */
static void a_synchronise_costs_the_time_that_it_leaves_the_gpu_idle(void **state) {
    made_up *m = *state;
    use_cuda(m);
    be_probe_site *launch = add_site(m, BE_CUDA_LAUNCH, 1, 1, 10000),
                  *sync = add_site(m, BE_CUDA_SYNC, 2, 1, 10000),
                  *last = add_site(m, BE_CUDA_SYNC, 3, 1, 1);
    for (uint64_t at = 200000; at < 470000; at += 27) {
        add_span(m, launch, BE_CUDA_LAUNCH, at, 3);
        add_span(m, sync, BE_CUDA_SYNC, at + 3, 24);
        add_span(m, launch, BE_GPU_KERNEL, at + 5, 20);
    }
    add_span(m, last, BE_CUDA_SYNC, 500000, 300010);
    add_span(m, launch, BE_GPU_KERNEL, 500000, 300000);
    analyse(m);
    expect_cost(m, 2, 70, 70);
    expect_cost(m, 3, 0.01, 0);
}

/* 100 copies of one buffer of 50 MB take 5 ms each. Page-locked they take 1 ms, and 25 to lock. */
static void page_locking_pays_only_for_a_buffer_that_is_used_again(void **state) {
    made_up *m = *state;
    use_cuda(m);
    for (int line = 1; line <= 2; line++) {
        be_probe_site *site = add_site(m, BE_CUDA_COPY, line, 1, line == 1 ? 100 : 1);
        site->bytes = site->slow_bytes = 50000000 * site->calls;
        site->low = 4096, site->high = 50004096;
        for (uint64_t i = 0; i < site->calls; i++)
            add_span(m, site, BE_CUDA_COPY, (line == 1 ? 200000 : 800000) + 5000 * i, 5000);
    }
    analyse(m);
    expect_cost(m, 1, 500, 375);
    expect_cost(m, 2, 5, -1);
}

static void a_timeline_shows_short_events_in_their_proportions(void **state) {
    made_up *m = *state;
    be_probe_site *site = add_site(m, BE_LOCK, 1, 1, 5000);
    for (uint64_t at = 0; at < RUN / 2; at += 100)
        add_span(m, site, BE_LOCK, at, 30);
    json_t *timelines = be_timelines(&m->trace, BE_LOCK);
    const char *moments = be_json_string_at(
        json_array_get(json_object_get(json_array_get(timelines, 0), "rows"), 0), "moments");
    double locked[2] = {0};
    for (size_t at = 0; moments[at]; at++)
        locked[2 * at / strlen(moments)] += moments[at] == 'a' + BE_SHADE_LOCK;
    assert_float_equal((2 * locked[0] / (double)strlen(moments)), 0.3, 0.01);
    assert_int_equal(locked[1], 0);
    assert_int_equal(json_array_size(timelines), 2);
    json_decref(timelines);
}

/* Against counting the ticks one by one. */
static void joined_stretches_cover_what_their_parts_do(void **state) {
    be_random random = {.seed = 1};
    for (int trial = 0; trial < 200; trial++) {
        be_stretch all[12];
        int covers[120] = {0};
        for (size_t i = 0; i < BE_COUNT(all); i++) {
            all[i].begin = be_random_next(&random) % 100;
            all[i].end = all[i].begin + be_random_next(&random) % 20;
            for (uint64_t at = all[i].begin; at < all[i].end; at++)
                covers[at] = 1;
        }
        for (size_t i = be_join_stretches(all, BE_COUNT(all)); i-- > 0;)
            for (uint64_t at = all[i].begin; at < all[i].end; at++)
                covers[at]--;
        assert_memory_equal(covers, (int[120]){0}, sizeof covers);
    }
}

static void a_clause_is_in_its_files_language(void **state) {
    static const char *const cases[][2] = {{"a.c", "if(parallel: 0)"},
                                           {"a.f/b.cpp", "if(parallel: 0)"},
                                           {"a.f90", "if(parallel: .false.)"},
                                           {"A.F", "if(parallel: .false.)"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        json_t *place = json_pack("{ss}", "file", cases[i][0]);
        assert_string_equal(be_serial_clause(place, true), cases[i][1]);
        json_decref(place);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_pool_saves_the_threads_less_its_own_cost_in_a_plain_runs_time),
        TEST(threads_that_wait_for_a_cpu_do_not_cost_that_time),
        TEST(a_lock_off_the_critical_path_saves_nothing),
        TEST(a_path_through_unseen_sleep_gives_no_estimate),
        TEST(no_saving_needs_more_cpus_than_there_are),
        TEST(processes_add_up_only_if_they_run_in_turn),
        TEST(the_two_sides_of_a_hand_over_are_one_cost),
        TEST(only_a_regions_short_calls_are_promised_a_gain),
        TEST(faults_that_no_line_explains_are_a_cost_of_their_own),
        TEST(faults_that_a_team_shares_count_once),
        TEST(memory_that_is_never_touched_costs_nothing),
        TEST(faults_after_a_fork_are_not_taken_for_memory_that_was_given_back),
        TEST(nothing_is_promised_for_what_a_busy_main_thread_leaves_aside),
        TEST(a_process_that_execs_or_is_killed_is_explained_as_far_as_it_was_seen),
        TEST(cudas_start_includes_the_driver_and_the_end_of_the_process),
        TEST(a_synchronise_costs_the_time_that_it_leaves_the_gpu_idle),
        TEST(page_locking_pays_only_for_a_buffer_that_is_used_again),
        TEST(a_timeline_shows_short_events_in_their_proportions),
        cmocka_unit_test(joined_stretches_cover_what_their_parts_do),
        cmocka_unit_test(a_clause_is_in_its_files_language),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
