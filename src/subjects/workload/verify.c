/* References are slow on purpose, so each distinct answer meets the reference once. An answer whose
 * digest equals that of one that passed is the same answer. */
#include "subjects/workload/verify.h"

#include "base/clock.h"
#include "base/random.h"

#include "harness/process/watch.h"
#include "subjects/workload/digest.h"
#include "subjects/workload/guard_bytes.h"

static uint64_t digest_answer(const be_dataset *data) {
    const be_storage *storage = &data->storage;
    uint64_t digest = be_digest_bytes(NULL, storage->job.result, storage->workload->partial_bytes);
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        if (be_role_writes(storage->job.layout[i].role))
            digest = be_mix(digest ^ be_digest_bytes(data->helpers, storage->job.buffers[i],
                                                     storage->bytes[i]));
    return digest;
}

typedef struct filling {
    char *bytes;
    int with;
} filling;

static void fill_bytes(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const filling *fill = context;
    memset(fill->bytes + begin, fill->with, end - begin);
}

static bool is_written(const be_storage *storage, unsigned buffer) {
    return be_role_writes(storage->job.layout[buffer].role) ||
           storage->job.layout[buffer].role == BE_SCRATCH;
}

static void poison(be_dataset *data, int byte) {
    const be_storage *storage = &data->storage;
    memset(storage->job.result, BE_POISON, storage->workload->partial_bytes);
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        if (is_written(storage, i))
            be_dataset_help(data, storage->bytes[i], fill_bytes,
                            &(filling){storage->job.buffers[i], byte});
    be_guard_bytes_mark(storage);
    be_dataset_restore(&data->serial);
}

static uint64_t serial_answer(be_dataset *data, int byte) {
    poison(data, byte);
    be_dataset_call(data);
    be_dataset_rest(data);
    return digest_answer(data);
}

static be_status check_bounds(const be_dataset *data, be_error *error) {
    BE_TRY(be_guard_bytes_check(&data->storage, error));
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        if (data->input_digests[i] != be_dataset_digest_input(data, i))
            return BE_FAIL(
                error, BE_WRONG,
                "buffer %u is a BE_INPUT, and was written; declare it BE_INOUT if that is meant",
                i);
    return BE_OK;
}

be_status be_dataset_poison(be_dataset *data, be_error *error) {
    if (!data->storage.workload->check && data->right.count == 0) {
        /* On two poisons, or a byte that is never written would become part of the reference. */
        data->right.digests[0] = serial_answer(data, BE_POISON);
        if (check_bounds(data, error) != BE_OK) {
            be_error_prefix(error, "wrong answer");
            return BE_WRONG;
        }
        if (serial_answer(data, 0x11) != data->right.digests[0])
            return BE_FAIL(error, BE_WRONG,
                           "wrong answer: two serial runs differ, so some output is never written, "
                           "or depends on an earlier call");
        data->right.count = 1;
    }
    poison(data, BE_POISON);
    return BE_OK;
}

static be_status check_answer(be_dataset *data, be_error *error) {
    const uint64_t digest = digest_answer(data);
    be_answers *right = data->storage.workload->check && data->problem.shared
                            ? be_shared_state_answers(data->problem.shared, &data->storage.job)
                            : &data->right;
    for (unsigned i = 0; i < right->count; i++)
        if (right->digests[i] == digest)
            return BE_OK;
    if (!data->storage.workload->check)
        return BE_FAIL(error, BE_WRONG,
                       "the output differs from the serial run's. Ranges may be racing; if it is "
                       "only rounding, give the workload a check function");
    *error = (be_error){"the workload's check failed"};
    const int64_t start_ns = be_now_ns();
    be_watch_enter(BE_IN_CHECK, data->storage.job.size);
    if (be_watch_leave(data->storage.workload->check(&data->storage.job, error)) != BE_OK)
        return BE_WRONG;
    data->reference_ns += be_since_ns(start_ns);
    be_dataset_rest(data);
    if (right->count < BE_COUNT(right->digests))
        right->digests[right->count++] = digest;
    return BE_OK;
}

be_status be_dataset_verify(be_dataset *data, be_error *error) {
    if (check_bounds(data, error) != BE_OK || check_answer(data, error) != BE_OK) {
        be_error_prefix(error, "wrong answer");
        return BE_WRONG;
    }
    const be_delivery delivery = data->delivery;
    data->delivery.deliver = NULL;
    return delivery.deliver ? delivery.deliver(&data->storage, delivery.context, error) : BE_OK;
}
