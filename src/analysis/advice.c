#include "analysis/advice.h"

#include "analysis/decide.h"

#include <math.h>
#include <string.h>

/* The overheads are a sum at one item and at very many, so their slope is a bandwidth. */
static double byte_ns(const be_tuning *overheads, const be_candidate *candidate) {
    const size_t last = candidate->count - 1;
    const double bytes = (double)candidate->sizes[last] * fmax(overheads->input_item_bytes, 1);
    return fmax(0, candidate->costs[last].ns - candidate->costs[0].ns) / bytes;
}

double be_gpu_floor_ns(const be_tuning *overheads, double bytes) {
    for (size_t i = 0; overheads && i < overheads->count; i++) {
        const be_candidate *candidate = &overheads->candidates[i];
        if (candidate->choice.streams && !candidate->resident && candidate->count > 1)
            return candidate->costs[0].ns + bytes * byte_ns(overheads, candidate);
    }
    return 0;
}

void be_estimate(const be_tuning *overheads, uint64_t size, double item_ns, double item_bytes,
                 be_tuning *estimate) {
    *estimate = (be_tuning){.workload = "estimate",
                            .items = "items",
                            .machine = overheads->machine,
                            .gap_ns = overheads->gap_ns,
                            .cold_cache = overheads->cold_cache};
    size = BE_MAX(size, 1);
    for (const be_candidate *measured = overheads->candidates;
         measured < overheads->candidates + overheads->count; measured++) {
        if (measured->choice.streams && estimate->count)
            continue;
        const double threads = fmin(measured->choice.threads, (double)size);
        /* The time for an item on one thread was given, so its memory traffic is in it already. */
        const double memory_ns = fmin(item_bytes * byte_ns(overheads, measured), item_ns);
        be_cost cost = measured->costs[0];
        cost.ns += (double)size * fmax(item_ns / threads, memory_ns);
        cost.cpu_ns = cost.ns * measured->choice.threads;
        be_candidate *guess = &estimate->candidates[estimate->count++];
        guess->choice = measured->choice;
        guess->label = measured->label;
        be_candidate_add(guess, size, cost);
    }
    be_decide(estimate);
}

/* With resident data the context exists, and the CPU must fetch its input and send its answer. */
static be_option price(const be_tuning *tuning, const be_candidate *candidate, be_question question,
                       double trip_ns) {
    if (question.resident ? candidate->choice.streams && !candidate->resident : candidate->resident)
        return (be_option){0};
    if (question.pageable && candidate->choice.streams && !candidate->resident &&
        strcmp(candidate->choice.memory, "pinned") == 0)
        return (be_option){0};
    /* A candidate that ends early did not fit, or failed. */
    if (candidate->sizes[candidate->count - 1] < BE_MIN(question.size, be_tuning_largest(tuning)))
        return (be_option){0};
    const be_cost cost = be_candidate_cost(candidate, question.size);
    be_option option = {.candidate = candidate,
                        .call_ns = cost.ns + (candidate->resident ? 0 : trip_ns),
                        .cpu_ns = cost.cpu_ns,
                        .once_ns = candidate->resident ? 0 : cost.once_ns + cost.context_ns};
    option.score_ns =
        question.calls ? option.once_ns + (double)question.calls * option.call_ns : option.call_ns;
    return option;
}

static be_option fastest(const be_option *options, size_t count, const be_candidate *except) {
    be_option best = {0};
    for (size_t i = 0; i < count; i++)
        if (options[i].candidate && options[i].candidate != except &&
            (!best.candidate || options[i].score_ns < best.score_ns))
            best = options[i];
    return best;
}

static be_option leanest(const be_option *options, size_t count) {
    be_option best = fastest(options, count, NULL);
    const double limit_ns = BE_AS_GOOD * best.score_ns;
    for (size_t i = 0; best.candidate && i < count; i++)
        if (options[i].candidate && options[i].score_ns <= limit_ns &&
            be_resources(&options[i].candidate->choice) < be_resources(&best.candidate->choice))
            best = options[i];
    return best;
}

be_status be_advise(const be_tuning *tuning, const be_tuning *overheads, be_question question,
                    be_advice *advice, be_error *error) {
    const double bytes =
        (double)question.size * (tuning->input_item_bytes + tuning->output_item_bytes);
    const double trip_ns = question.resident ? be_gpu_floor_ns(overheads, bytes) : 0;
    be_option options[BE_MAX_CANDIDATES];
    bool on_device = false;
    for (size_t i = 0; i < tuning->count; i++) {
        options[i] = price(tuning, &tuning->candidates[i], question, trip_ns);
        on_device |= options[i].candidate && tuning->candidates[i].resident;
    }
    if (question.resident && (!on_device || trip_ns == 0))
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "--resident: %s was not measured on a GPU at this size", tuning->workload);
    const be_option listed = options[be_tuning_pick(tuning, question.size) - tuning->candidates];
    advice->chosen = question.calls || question.resident || !listed.candidate ||
                             question.size > be_tuning_largest(tuning)
                         ? leanest(options, tuning->count)
                         : listed;
    if (!advice->chosen.candidate)
        return BE_FAIL(error, BE_FAILED, "the profile has no candidate for this size");
    advice->steady =
        !question.calls || question.resident || !listed.candidate ? advice->chosen : listed;
    advice->runner_up = fastest(options, tuning->count, advice->chosen.candidate);
    return BE_OK;
}
