#include "harness/process/shared_state.h"

#include "base/random.h"

be_answers *be_shared_state_answers(be_shared_state *shared, const be_job *job) {
    uint64_t digest = be_mix(be_mix(job->size + 1) ^ job->seed), words[BE_MAX_PARAMS];
    memcpy(words, job->params, sizeof words);
    for (size_t i = 0; i < BE_MAX_PARAMS; i++)
        digest = be_mix(digest ^ words[i]);
    be_answers *answers = &shared->answers[digest % BE_COUNT(shared->answers)];
    if (answers->job != digest)
        *answers = (be_answers){.job = digest};
    return answers;
}
