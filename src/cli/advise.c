#include "cli/callers.h"
#include "cli/command.h"
#include "cli/profiles.h"
#include "cli/subject.h"
#include "kernels/workloads.h"
#include "report/pragma.h"
#include "report/sections/patterns.h"
#include "report/terminal/terminal.h"
#include "stats/advice.h"
#include "stats/decide.h"
#include "stats/faster.h"

#include <math.h>
#include <stdlib.h>

typedef struct answer {
    const be_tuning *tuning;
    be_question question;
    be_advice advice;
    bool estimate, extrapolated;
    double gpu_floor_ns; /* of an estimate */
    bool has_pragma;
    be_tuning pragma, guess;
    json_t *across; /* the choices among counts of callers, if those were asked for */
} answer;

static be_text reason(const answer *a) {
    const be_option *chosen = &a->advice.chosen, *next = &a->advice.runner_up,
                    *steady = &a->advice.steady;
    if (!next->curve)
        return be_textf("it is the only config");
    if (steady->curve != chosen->curve && steady->call_ns < chosen->call_ns &&
        steady->once_ns > chosen->once_ns)
        return be_textf(
            "each call of %.60s is faster, but its one-off %s is repaid only after %s calls",
            be_curve_label(steady->curve).text, be_format_ns(steady->once_ns).text,
            be_format_count(
                ceil((steady->once_ns - chosen->once_ns) / (chosen->call_ns - steady->call_ns)))
                .text);
    const double ratio = next->score_ns / chosen->score_ns;
    const be_outcome outcome = be_outcome_of_medians(chosen->score_ns, next->score_ns);
    if (outcome == BE_TIED)
        return be_textf("it ties with the runner-up, to within 5%%");
    if (outcome == BE_FASTER)
        return be_textf("it is the fastest%s: the runner-up takes %s× as long",
                        a->question.calls ? " with one-off costs counted" : "",
                        be_format_number(ratio).text);
    return be_textf(
        "the runner-up is only %.0f%% faster here, and it uses more or leads over too few sizes",
        100 * (1 - ratio));
}

static json_t *option_to_json(const be_option *option, uint64_t calls) {
    if (!option->curve)
        return json_null();
    json_t *json = be_curve_describe(option->curve);
    json_object_update_new(json,
                           json_pack("{sf sf sf so}", "predicted_ns", option->call_ns, "cpu_ns",
                                     option->cpu_ns, "one_off_ns", option->once_ns, "total_ns",
                                     be_json_number(calls ? option->score_ns : NAN)));
    return json;
}

static json_t *to_json(const answer *a) {
    json_t *json = option_to_json(&a->advice.chosen, a->question.calls);
    json_object_update_new(
        json, json_pack("{ss? sI so so so sb sb ss}", "workload",
                        a->estimate ? NULL : a->tuning->key.workload, "size",
                        (json_int_t)a->question.size, "calls", be_json_size(a->question.calls),
                        "runner_up", option_to_json(&a->advice.runner_up, a->question.calls), "why",
                        be_json_text(reason(a).text), "estimate", a->estimate, "extrapolated",
                        a->extrapolated, "cache", be_cache_names[a->tuning->key.pattern.cache]));
    const be_best best = be_best_of_option(a->tuning, a->question.size, &a->advice.chosen);
    json_object_update_new(json, json_pack("{si sf so}", "callers", (int)best.callers,
                                           "calls_per_s", best.calls_per_s, "p99_ns",
                                           be_json_number(best.p99_ns > 0 ? best.p99_ns : NAN)));
    json_object_update(json, a->across);
    if (a->has_pragma)
        json_object_set_new(json, be_executor_openmp.name,
                            be_pragma_to_json(&a->pragma, a->question.size));
    return json;
}

static be_text option_text(const be_option *option, uint64_t calls) {
    const be_text each =
        be_textf("%.80s: %s a call, with %s of CPU time", be_curve_label(option->curve).text,
                 be_format_ns(option->call_ns).text, be_format_ns(option->cpu_ns).text);
    if (!calls)
        return each;
    return be_textf("%s; %s in all, %s of it one-off", each.text,
                    be_format_ns(option->score_ns).text, be_format_ns(option->once_ns).text);
}

static void print_text(const answer *a) {
    const be_tuning *tuning = a->tuning;
    const uint64_t calls = a->question.calls;
    printf(
        "%s, %s %s%s%s, %s\n",
        a->estimate ? "An estimate from this machine's overheads, not a measurement"
                    : tuning->key.workload,
        be_format_count((double)a->question.size).text, tuning->items,
        calls ? be_textf(", %s call%s", be_format_count((double)calls).text, calls == 1 ? "" : "s")
                    .text
              : "",
        a->question.resident ? ", on the device" : "", be_cache_names[tuning->key.pattern.cache]);
    json_t *rows = json_array();
    be_row(
        rows, "use\t%s%s",
        a->across
            ? be_textf("with %s, ", be_callers_text(be_callers_of(tuning->key.pattern)).text).text
            : "",
        option_text(&a->advice.chosen, calls).text);
    for (const char *const *aim = be_aims; a->across && *aim; aim++)
        be_row(rows, "for %s\t%s", *aim, be_best_text(json_object_get(a->across, *aim)).text);
    if (a->advice.runner_up.curve)
        be_row(rows, "runner-up\t%s", option_text(&a->advice.runner_up, calls).text);
    be_row(rows, "why\t%s", reason(a).text);
    if (a->gpu_floor_ns > 0)
        be_row(rows, "the GPU\ttakes at least %s a call before any kernel, so it %s",
               be_format_ns(a->gpu_floor_ns).text,
               a->gpu_floor_ns < a->advice.chosen.call_ns ? "may win: measure it with a plug-in"
                                                          : "cannot win");
    if (a->estimate)
        be_row(rows,
               "if fresh\tthreads pay much later, by more than can be estimated: tune a plug-in");
    if (a->has_pragma)
        be_row(rows, "with OpenMP\t%s", be_pragma_text(&a->pragma, a->question.size).text);
    const be_key *key = &tuning->key;
    be_row(rows, "tuned for\ta gap of %s between calls, %s data%s%s",
           be_format_ns(key->pattern.gap_ns).text, be_cache_names[key->pattern.cache],
           *key->parameters.text ? ", " : "", key->parameters.text);
    be_print_rows(stdout, rows, "  ");
    json_decref(rows);
}

/* Leaves the answer with the count that makes the most calls. */
static be_status choose_callers(const cli_options *options, const cli_profile *profile, answer *a,
                                be_error *error) {
    const be_key wanted = a->tuning->key;
    double most = 0;
    json_t *bests = json_array();
    be_status status = BE_OK;
    for (size_t i = 0; status == BE_OK && i < options->callers.count; i++) {
        const unsigned callers = (unsigned)options->callers.values[i];
        const be_tuning *tuning = cli_entry_for_callers(profile->loaded, wanted, callers);
        be_advice advice;
        status =
            tuning
                ? be_advise(tuning, be_profile_gpu_overheads(profile->loaded), a->question, &advice,
                            error)
                : BE_FAIL(
                      error, BE_FAILED,
                      "%s has not been tuned for %s; run 'breakeven tune' on it with --callers %u",
                      wanted.workload, be_callers_text(callers).text, callers);
        if (status != BE_OK)
            break;
        const be_best best = be_best_of_option(tuning, a->question.size, &advice.chosen);
        json_array_append_new(bests, be_best_to_json(&best));
        if (best.calls_per_s > BE_NO_WORSE_MARGIN * most)
            most = best.calls_per_s, a->tuning = tuning;
    }
    a->across = be_choose_callers(bests, a->question.size);
    json_decref(bests);
    return status;
}

static be_status work_out(const cli_options *options, const cli_profile *profile, answer *a,
                          be_error *error) {
    a->question =
        (be_question){.size = options->size,
                      .calls = options->calls,
                      .resident = options->resident,
                      .pageable = be_memory_of(&(be_config){.memory = options->selection.memory}) !=
                                  BE_MEMORY_LOCKED};
    if (options->callers.count)
        BE_TRY(choose_callers(options, profile, a, error));
    a->extrapolated = !a->estimate && !be_tuning_covers(a->tuning, options->size);
    a->has_pragma = be_decide_pragma(a->tuning, &a->pragma);
    return be_advise(a->tuning, be_profile_gpu_overheads(profile->loaded), a->question, &a->advice,
                     error);
}

/* The second answer is the fresh one, if it has a tuning. */
static be_status respond(const cli_options *options, const cli_profile *profile,
                         const be_key *wanted, answer *both, be_error *error) {
    const answer *a = both, *fresh = both[1].tuning ? both + 1 : NULL;
    for (size_t i = 0; i < BE_PATTERNS && both[i].tuning; i++)
        BE_TRY(work_out(options, profile, &both[i], error));
    json_t *warnings = json_array();
    cli_profile_warnings(a->tuning, wanted,
                         cli_unasked(options) | (options->callers.count ? BE_OTHER_CALLERS : 0U),
                         warnings);
    if (a->extrapolated)
        be_row(warnings, "%s", cli_extrapolation(a->tuning).text);
    cli_warn(warnings);
    if (options->json) {
        json_t *json = to_json(a);
        json_object_update_new(json, json_pack("{so so*}", "warnings", warnings, "fresh",
                                               fresh ? to_json(fresh) : NULL));
        return cli_print_json(json, error);
    }
    json_decref(warnings);
    if (fresh)
        print_text(fresh);
    print_text(a);
    if (fresh)
        puts(BE_PATTERNS_EXPLAINED);
    return BE_OK;
}

static be_status estimate(const cli_options *options, const cli_profile *profile, answer *a,
                          be_error *error) {
    const be_tuning *overheads =
        profile->loaded ? be_profile_overheads(profile->loaded, options->pattern) : NULL;
    if (!overheads)
        return cli_profile_missing(options, "reduce", error);
    be_estimate(overheads, options->size, options->item_ns, options->item_bytes, &a->guess);
    a->tuning = &a->guess;
    a->estimate = true;
    a->gpu_floor_ns = be_gpu_floor_ns(overheads, (double)options->size * options->item_bytes / 2);
    const be_key wanted = cli_key(options, profile, NULL, a->tuning->key.workload);
    return respond(options, profile, &wanted, a, error);
}

/* A plug-in's workload may be named by itself, once it is in the profile. */
static be_status advise(const cli_options *options, const cli_profile *profile, answer *both,
                        be_error *error) {
    if (options->operand_count == 0)
        return estimate(options, profile, both, error);
    const char *operand = options->operands[0];
    be_workload workload;
    be_problem problem;
    const bool by_name = !be_workload_find(operand) && be_profile_find(profile->loaded, operand);
    if (!by_name) {
        BE_TRY(cli_find_workload(operand, &workload, error));
        BE_TRY(cli_strict_problem(options, &workload, &problem, error));
    }
    const be_key wanted = cli_key(options, profile, by_name ? NULL : &problem, operand);
    both[0].tuning = be_profile_nearest(profile->loaded, &wanted);
    if (!both[0].tuning)
        return cli_profile_missing(options, operand, error);
    both[1].tuning =
        options->cache_given || options->resident ? NULL : be_fresh_twin(both[0].tuning);
    return respond(options, profile, &wanted, both, error);
}

static be_status run(const cli_options *options, be_error *error) {
    if (!options->size_given)
        return BE_FAIL(error, BE_INVALID, "'advise' needs --size");
    if (options->operand_count ? options->item_ns > 0 || options->item_bytes > 0
                               : options->item_ns == 0)
        return BE_FAIL(error, BE_INVALID,
                       "'advise' needs either a WORKLOAD, or --ns-per-item and --bytes-per-item");
    if (!options->operand_count && options->callers.count)
        return BE_FAIL(error, BE_INVALID, "--callers needs a workload that was tuned with it");
    if (!options->operand_count && options->resident)
        return BE_FAIL(error, BE_INVALID,
                       "--resident needs a workload, since no estimate knows a kernel's speed");
    cli_profile profile;
    be_status status = cli_profile_open(options, &profile, error);
    answer *both = calloc(BE_PATTERNS, sizeof *both);
    if (status == BE_OK)
        status = both ? advise(options, &profile, both, error) : BE_NO_MEMORY(error);
    for (size_t i = 0; both && i < BE_PATTERNS; i++)
        json_decref(both[i].across);
    free(both);
    be_profile_free(profile.loaded);
    return status;
}

const cli_command cli_advise = {
    .name = "advise",
    .operands = "[WORKLOAD]",
    .summary = "say what to use for a size, from what tune has saved",
    .bit = CLI_ADVISE,
    .most_operands = 1,
    .takes_plugins = true,
    .run = run,
};
