#include "subjects/alternatives/answers.h"

#include "stats/outputs.h"
#include "subjects/command/same_output.h"

static be_text place_of(const be_alternative_race *race, uint64_t size) {
    const char *place = race->runner.place;
    return be_textf("%s%llu", place ? place : "size ", (unsigned long long)size);
}

static be_status ask(be_alternative_race *race, int number, int other, uint64_t size,
                     be_path *reply, be_error *error) {
    const be_setting setting = be_setting_of(&race->program, 0, size);
    if (!race->checker.child.pid)
        BE_TRY(be_client_start(&race->checker, &race->program, &setting, NULL, error));
    const double tolerance = race->asked->tolerance;
    const be_text request = be_textf(
        "check %zu %zu %s %u %s", be_client_index(race, number), be_client_index(race, other),
        tolerance < 0 ? "default" : be_textf("%.0fe-20", tolerance * 1e20).text,
        (unsigned)(be_random_at(race->runner.bench->seed, size) >> 33),
        be_request_sizes(be_slice_point(&race->slice, size)).text);
    be_client_resume(&race->checker);
    BE_TRY(be_client_ask(&race->checker, request.text, race->program.timeout_ns, reply, error));
    be_client_pause(&race->checker);
    return BE_OK;
}

/* The difference in words, or "". A check that fails is noted, and is the last. */
static be_path difference(be_alternative_race *race, int number, int other, uint64_t size) {
    be_path reply = {""};
    be_error cause, unnoted;
    if (race->unchecked)
        return reply;
    be_journal *journal = race->runner.bench->journal;
    if (ask(race, number, other, size, &reply, &cause) != BE_OK) {
        const be_path why = be_pathf(
            "%s. From here on no answers are compared; --no-check compares none", cause.message);
        be_journal_note(journal, BE_FAILED,
                        be_textf("comparing the answers at %s", place_of(race, size).text).text,
                        why.text, &unnoted);
    } else if (strncmp(reply.text, "differs ", 8) == 0) {
        return be_pathf("%s", reply.text + 8);
    } else if (strcmp(reply.text, "same") == 0) {
        if (!json_object_get(be_journal_study(journal)->facts, "checked"))
            be_bench_facts(race->runner.bench, json_pack("{sb}", "checked", true), &unnoted);
        return (be_path){""};
    }
    race->unchecked = true;
    return (be_path){""};
}

/* Of two that differ, a third may show which is wrong. */
static be_status blame(be_alternative_race *race, const be_study *slice, int number, int other,
                       uint64_t size, be_error *error) {
    const be_study *study = be_runner_study(&race->runner);
    for (int i = 0; i < 2; i++) {
        const int own = i ? number : other;
        if (*difference(race, own, own, size).text)
            return BE_FAIL(
                error, BE_WRONG,
                "%s gives different answers for one input at %s, so they cannot be compared. "
                "Its setup must make the same data from the same seed; or give --no-check",
                be_alternative_name(study, own).text, place_of(race, size).text);
    }
    for (int third = 0; third < be_alternative_count(study); third++) {
        if (third != number && third != other && be_measured_at(slice, third, size) &&
            !*difference(race, number, third, size).text) {
            const int wrong = other;
            other = number, number = wrong;
            break;
        }
    }
    return BE_FAIL(
        error, BE_WRONG,
        "%s gives a wrong answer at %s, if %s is right: %.300s. --tolerance sets how far "
        "they may differ",
        be_alternative_name(study, number).text, place_of(race, size).text,
        be_alternative_name(study, other).text, difference(race, number, other, size).text);
}

be_status be_check_answers(be_alternative_race *race, uint64_t size, const bool *known,
                           be_error *error) {
    const be_study slice = be_study_group(be_runner_study(&race->runner), race->slice.group);
    int first = -1;
    for (int number = (int)race->runner.search.count; number-- > 0;)
        if (be_measured_at(&slice, number, size) && (known[number] || first < 0 || !known[first]))
            first = number;
    for (int number = 0; (size_t)number < race->runner.search.count; number++)
        if (first >= 0 && be_client_index(race, number) != be_client_index(race, first) &&
            !known[number] && be_measured_at(&slice, number, size) &&
            *difference(race, number, first, size).text)
            return blame(race, &slice, number, first, size, error);
    return BE_OK;
}

be_status be_check_outputs(const be_alternative_race *race, uint64_t size, be_error *error) {
    const be_study slice = be_study_group(be_runner_study(&race->runner), race->slice.group);
    const be_measurement *first = be_first_output(&slice, size),
                         *other = first ? be_other_output(&slice, first) : NULL;
    if (first && be_output_varies(&slice, first))
        return BE_FAIL(error, BE_WRONG, BE_OUTPUT_VARIES, first->label);
    return other
               ? BE_FAIL(error, BE_WRONG,
                         "%s gives a wrong answer at %s, if %s is right: their outputs differ. If "
                         "those hold a time, print it on stderr, or make it the --metric",
                         other->label, place_of(race, size).text, first->label)
               : BE_OK;
}
