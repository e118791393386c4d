#include "measure/race.h"

#include "base/clock.h"
#include "measure/entrant.h"

#include <stdlib.h>

/* The entries that take part. */
typedef struct heat {
    size_t count;
    be_entry *entries[BE_MAX_ENTRANTS];
    be_contender contenders[BE_MAX_ENTRANTS];
    be_entrant entrants[];
} heat;

bool be_field_add(be_field *field, be_config config) {
    if (field->count == BE_MAX_ENTRANTS)
        return false;
    field->at[field->count] =
        (be_entry){.config = be_config_trim(config), .entrant = (int)field->count};
    field->count++;
    return true;
}

be_status be_field_admit(be_bench *bench, const be_problem *problem, be_field *field,
                         be_error *error) {
    be_task task;
    BE_TRY(be_task_plan(&task, bench->rig, problem, 1, error));
    for (be_entry *entry = field->at; entry < field->at + field->count; entry++) {
        be_error reason;
        const be_status status = be_runner_admit(&task, &entry->config, &reason);
        entry->out = status != BE_OK;
        if (entry->out)
            BE_TRY(be_journal_note(bench->journal, status, entry->config.executor->name,
                                   reason.message, error));
    }
    return BE_OK;
}

be_text be_race_subject(const be_race *race) {
    return be_textf("%s %s", be_format_count((double)race->size).text,
                    race->problem->workload.items);
}

static be_status put_out(be_bench *bench, const be_race *race, be_entry *entry, be_status status,
                         const be_error *cause, be_error *error) {
    entry->out = true;
    const be_text what =
        be_textf("%s at %s", be_config_label(&entry->config).text, be_race_subject(race).text);
    return be_journal_note(bench->journal, status, what.text, cause->message, error);
}

static be_status record(be_bench *bench, const be_race *race, heat *field, size_t index,
                        be_error *error) {
    const be_contender *contender = &field->contenders[index];
    be_entry *entry = field->entries[index];
    if (contender->status != BE_OK)
        return put_out(bench, race, entry, contender->status, &contender->error, error);
    const be_text label = be_config_label(&entry->config);
    be_measurement measurement = be_entrant_measurement(&field->entrants[index]);
    measurement.label = label.text;
    measurement.group = race->group;
    measurement.entrant = entry->entrant;
    measurement.stage = race->stage;
    measurement.serves = race->serves;
    if (!race->receive)
        return be_bench_record(bench, contender, &measurement, error);
    measurement.samples = contender->samples;
    race->receive(race->receiver, &measurement);
    return BE_OK;
}

/* All share one copy of the data, so its pages go where the widest CPU entry wants them. */
static be_status open_task(const be_bench *bench, be_task *task, const heat *field,
                           be_error *error) {
    const be_config *widest = NULL;
    for (size_t i = 0; i < field->count; i++) {
        const be_config *config = &field->entries[i]->config;
        if (config->executor->pins && (!widest || config->threads > widest->threads))
            widest = config;
    }
    return widest ? be_task_open(task, widest->threads, widest->pin, error)
                  : be_task_open(task, bench->rig->machine.usable_cpus, bench->pin, error);
}

static be_status run_heat(be_bench *bench, be_race *race, be_task *task, heat *field,
                          be_error *error) {
    const int64_t start_ns = be_now_ns();
    const double startup_ns = bench->rig->gpu.startup_ns;
    BE_TRY(open_task(bench, task, field, error));
    for (size_t i = 0; i < field->count; i++)
        be_entrant_open(&field->entrants[i], task, &field->entries[i]->config, bench->pattern,
                        &field->contenders[i]);
    /* CUDA starts only once, so it is no part of what a race costs. */
    const double prepare_ns = be_since_ns(start_ns) - (bench->rig->gpu.startup_ns - startup_ns);
    const double budget_ns = BE_MAX(race->budget_ns - prepare_ns, race->budget_ns / 2);
    const double sampling_ns =
        race->drop_losers ? be_bench_knock_out(bench, field->contenders, field->count, budget_ns)
                          : be_bench_sample(bench, field->contenders, field->count, budget_ns);
    const int64_t sampled_ns = be_now_ns();
    for (size_t i = 0; i < field->count; i++) {
        be_entrant_recheck(&field->entrants[i], &field->contenders[i]);
        if (race->profile)
            be_entrant_profile(&field->entrants[i], &field->contenders[i]);
        BE_TRY(record(bench, race, field, i, error));
    }
    race->least_ns = prepare_ns + sampling_ns + be_since_ns(sampled_ns);
    return BE_OK;
}

static be_status fill_heat(be_bench *bench, const be_race *race, const be_task *task,
                           be_field *field, heat *starters, be_error *error) {
    for (be_entry *entry = field->at; entry < field->at + field->count; entry++) {
        if (entry->out)
            continue;
        be_error reason;
        const be_status status = be_runner_admit(task, &entry->config, &reason);
        if (status == BE_OK)
            starters->entries[starters->count++] = entry;
        else
            BE_TRY(put_out(bench, race, entry, status, &reason, error));
    }
    return BE_OK;
}

be_status be_race_run(be_bench *bench, be_race *race, be_field *field, be_error *error) {
    be_bench_progress(bench, be_race_subject(race).text);
    be_task task;
    BE_TRY(be_task_plan(&task, bench->rig, race->problem, race->size, error));
    task.delivery = race->delivery;
    heat *starters = calloc(1, sizeof *starters + field->count * sizeof(be_entrant));
    if (!starters)
        return BE_NO_MEMORY(error);
    be_status status = fill_heat(bench, race, &task, field, starters, error);
    if (status == BE_OK && starters->count)
        status = run_heat(bench, race, &task, starters, error);
    for (size_t i = 0; i < starters->count; i++)
        be_runner_close(&starters->entrants[i].runner);
    free(starters);
    be_task_close(&task);
    return status;
}

be_status be_race_try(be_bench *bench, be_race *race, be_field *field, be_error *error) {
    const be_status status = be_race_run(bench, race, field, error);
    if (status != BE_UNAVAILABLE)
        return status;
    const be_error reason = *error;
    return be_journal_note(bench->journal, status, be_race_subject(race).text, reason.message,
                           error);
}
