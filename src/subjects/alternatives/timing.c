#include "subjects/alternatives/timing.h"

#include "base/clock.h"
#include "runtime/between/protocol.h"

#include <stdlib.h>

/* Starting processes may take this share of the time. */
static const double starting_share = 0.2;

/* A task gets more than one round while it takes less than this. */
static const double task_ns = 5e6;

/* Threads that were stopped need this long to get back to CPUs of their own. */
static const double settling_ns = 3e6;

/* No call is taken to be faster than the first, and the clock is read for no less than the second.
 */
static const double least_call_ns = 0.1, batch_ns = 3e3;

/* The longest call that a start may spend on finding what is paid once. */
static const double large_call_ns = 5e6;

enum { MOST_STARTS_KEPT = 15 };

typedef struct timer {
    be_alternative_race *race;
    int number;
    be_size_pair sizes;
    double patience_ns;
    bool counts;    /* its calls are samples, and not a start or a warm-up */
    double call_ns; /* by the latest request */
} timer;

/* Inputs are made a batch at a time. A batch is long enough for the clock, and otherwise short, so
 * that its inputs are still in the cache, as a caller's would be. */
static be_status ask_time(timer *t, uint64_t calls, double *elapsed_ns, be_error *error) {
    be_alternative_race *race = t->race;
    be_client *client = &race->seats[t->number].client;
    uint64_t batch = 1;
    while (calls % (2 * batch) == 0 && batch < BE_LARGEST_BATCH &&
           (race->asked->same_input || (double)batch * t->call_ns < batch_ns))
        batch *= 2;
    const be_text request =
        be_textf("time %zu %llu %llu %d %u %s", be_client_index(race, t->number),
                 (unsigned long long)(calls / batch), (unsigned long long)batch,
                 race->asked->same_input && t->counts,
                 (unsigned)(be_random_next(&race->runner.bench->order) >> 33),
                 be_request_sizes(t->sizes).text);
    be_path reply;
    BE_TRY(be_client_ask(client, request.text, t->patience_ns, &reply, error));
    char *end = reply.text;
    *elapsed_ns = strncmp(reply.text, "took ", 5) == 0 ? strtod(reply.text + 5, &end) : NAN;
    if (!*end && *elapsed_ns >= 0 && *elapsed_ns < 1e15) {
        *elapsed_ns = fmax(*elapsed_ns, least_call_ns * (double)calls);
        t->call_ns = *elapsed_ns / (double)calls;
        return BE_OK;
    }
    be_client_stop(client);
    return BE_FAIL(error, BE_FAILED, "it answered '%.60s' where 'took NS' was due", reply.text);
}

static be_status note_start(be_alternative_race *race, int number, double load_ns, double first_ns,
                            be_error *error) {
    const be_text name = be_textf(BE_START_FACT, number);
    const json_t *known = json_object_get(be_runner_study(&race->runner)->facts, name.text);
    if (json_array_size(json_object_get(known, "load_ns")) >= MOST_STARTS_KEPT)
        return BE_OK;
    json_t *starts =
        known ? json_deep_copy(known) : json_pack("{s[] s[]}", "load_ns", "first_call_ns");
    json_array_append_new(json_object_get(starts, "load_ns"), json_real(load_ns));
    json_array_append_new(json_object_get(starts, "first_call_ns"), json_real(first_ns));
    return be_bench_facts(race->runner.bench, json_pack("{so}", name.text, starts), error);
}

/* What a process's first call at this size takes beyond its second. */
static be_status first_call_excess(timer *t, uint64_t size, double *excess_ns, be_error *error) {
    double first_ns, second_ns;
    t->sizes = be_slice_point(&t->race->slice, size);
    BE_TRY(ask_time(t, 1, &first_ns, error));
    BE_TRY(ask_time(t, 1, &second_ns, error));
    *excess_ns = first_ns > 2 * second_ns ? first_ns - second_ns : 0;
    return BE_OK;
}

/* The first calls are of the smallest size that the alternative has run at, where what it pays once
 * stands out. A library may start its threads only for large input, so a large size follows. */
static be_status start(timer t, be_error *error) {
    be_alternative_race *race = t.race;
    be_seat *seat = &race->seats[t.number];
    const be_study slice = be_study_group(be_runner_study(&race->runner), race->slice.group);
    uint64_t small = t.sizes.at[race->slice.axis], large = 0;
    BE_EACH_MEASUREMENT(m, &slice) {
        small = m->number == t.number ? BE_MIN(small, m->size) : small;
        large =
            m->number == t.number && m->level_ns < large_call_ns ? BE_MAX(large, m->size) : large;
    }
    t.patience_ns = race->program.timeout_ns;
    const be_setting setting = be_setting_of(&race->program, (size_t)t.number, small);
    seat->warmed.count = 0;
    const int64_t start_ns = be_now_ns();
    BE_TRY(be_client_start(&seat->client, &race->program, &setting, NULL, error));
    const double load_ns = be_since_ns(start_ns);
    double small_ns, large_ns = 0;
    BE_TRY(first_call_excess(&t, small, &small_ns, error));
    if (large > small)
        BE_TRY(first_call_excess(&t, large, &large_ns, error));
    be_client_pause(&seat->client);
    race->starting_ns += be_since_ns(start_ns);
    be_allow_for_start(race, start_ns);
    return note_start(race, t.number, load_ns, small_ns + large_ns, error);
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    ((timer *)self)->counts = true;
    return ask_time(self, calls, elapsed_ns, error);
}

/* A process's first call at a size does not count, since a JIT may compile for each. */
static be_status enter(void *self, be_error *error) {
    timer *t = self;
    be_seat *seat = &t->race->seats[t->number];
    const uint64_t key = be_mix(t->sizes.at[0]) + t->sizes.at[1];
    const int64_t start_ns = be_now_ns();
    be_client_resume(&seat->client);
    double unused;
    if (!be_list_has(&seat->warmed, key))
        BE_TRY(ask_time(t, 1, &unused, error));
    be_list_add(&seat->warmed, key);
    const be_study slice = be_study_group(be_runner_study(&t->race->runner), t->race->slice.group);
    const be_measurement *known =
        be_measured_at(&slice, t->number, t->sizes.at[t->race->slice.axis]);
    while (be_since_ns(start_ns) < settling_ns && !(known && known->level_ns > settling_ns))
        BE_TRY(ask_time(t, 1, &unused, error));
    return BE_OK;
}

static void leave(void *self) {
    const timer *t = self;
    be_client_pause(&t->race->seats[t->number].client);
}

static be_status sample(be_alternative_race *race, const be_task *task, be_timed *timed,
                        be_error *error) {
    be_runner *runner = &race->runner;
    timer timers[BE_MOST_ALTERNATIVES];
    size_t count = 0;
    for (int number = 0; (size_t)number < runner->search.count; number++) {
        if (!task->cases[number] || !runner->search.can_run(race, number, task->size))
            continue;
        timers[count] = (timer){
            race,  number, be_slice_point(&race->slice, task->size), be_patience_ns(race, number),
            false, 0};
        timed[count] = (be_timed){
            .self = &timers[count], .run = run, .enter = enter, .leave = leave, .self_timed = true};
        be_bench_progress(runner->bench, be_run_subject(runner, task->size, number).text);
        if (!race->seats[number].client.child.pid)
            timed[count].status = start(timers[count], &timed[count].error);
        count++;
    }
    runner->bench->replica.number = runner->round;
    if (count)
        be_bench_resample(runner->bench, timed, count, task_ns, BE_MOST_ROUNDS);
    for (size_t i = 0; i < count; i++) {
        const int number = timers[i].number;
        const be_setting setting = be_setting_of(&race->program, (size_t)number, task->size);
        race->longest_ns[number] = fmax(race->longest_ns[number], timed[i].spent_ns);
        const be_measurement m = {
            .number = number, .effort = {timed[i].spent_ns, 0}, .samples = timed[i].samples};
        BE_TRY(timed[i].status == BE_OK ? be_record_visit(runner, task, m, error)
                                        : be_note_failure(runner, task->race, &setting, BE_FAILED,
                                                          &timed[i].error, error));
    }
    return BE_OK;
}

be_status be_time_clients(be_alternative_race *race, const be_task *task, be_error *error) {
    be_timed *timed = calloc(race->runner.search.count, sizeof *timed);
    const be_status status = timed ? sample(race, task, timed, error) : BE_NO_MEMORY(error);
    free(timed);
    return status;
}

void be_stop_clients(be_alternative_race *race) {
    race->seated_ns = be_now_ns();
    for (size_t i = 0; i < BE_MOST_ALTERNATIVES; i++)
        be_client_stop(&race->seats[i].client);
    race->starting_ns = be_since_ns(race->seated_ns);
}

void be_renew_clients(be_alternative_race *race) {
    const double affordable_ns = starting_share * fmin(be_since_ns(race->seated_ns),
                                                       2 * be_bench_left_ns(race->runner.bench));
    if (race->starting_ns < affordable_ns)
        be_stop_clients(race);
}
