#include "harness/process/order.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <unistd.h>

static be_order *attach(int segment) {
    void *memory = shmat(segment, NULL, 0);
    return (intptr_t)memory == -1 ? NULL : memory;
}

be_status be_order_create(size_t bytes, be_order **order, be_error *error) {
    const int segment = shmget(IPC_PRIVATE, bytes, 0600);
    *order = segment < 0 ? NULL : attach(segment);
    const int cause = errno;
    /* It lasts while it is attached, and so ends with this process, however that ends. */
    shmctl(segment, IPC_RMID, NULL);
    if (!*order)
        return BE_FAIL(error, BE_FAILED, "cannot share memory with the measuring processes: %s",
                       strerror(cause));
    (*order)->segment = segment;
    return BE_OK;
}

void be_order_free(be_order *order) {
    shmdt(order);
}

be_status be_order_receive(size_t bytes, be_order **order, be_error *error) {
    const char *number = getenv(BE_ORDER_VARIABLE);
    const int segment = number ? (int)strtol(number, NULL, 10) : -1;
    struct shmid_ds shared;
    *order = shmctl(segment, IPC_STAT, &shared) == 0 && shared.shm_segsz == bytes ? attach(segment)
                                                                                  : NULL;
    if (!*order)
        return BE_FAIL(error, BE_FAILED, BE_ORDER_VARIABLE " is for breakeven's own use; unset it");
    /* Nothing that this process starts is to take itself for one, or to hold the journal. */
    unsetenv(BE_ORDER_VARIABLE);
    fcntl((*order)->journal_file, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_NAME, "breakeven");
    return BE_OK;
}

void be_order_carry_out(be_order *order, be_bench *bench,
                        be_status (*measure)(void *context, be_bench *bench, be_error *error),
                        void *context) {
    be_gpu *gpu = &bench->rig->gpu;
    *gpu = order->gpu;
    gpu->api = order->has_gpu ? be_gpu_calls() : NULL;
    gpu->info.persistence = NULL;
    be_journal journal;
    bench->journal = &journal;
    bench->replica = order->replica;
    bench->replica.shared = &order->shared;
    bench->deadline_ns = order->deadline_ns;
    bench->order = order->rounds;
    bench->monitor = order->monitor;
    order->status = be_journal_join(&journal, order->journal_path.text, order->journal_file,
                                    order->journal_start, &order->snapshot, &order->error);
    if (order->status == BE_OK)
        order->status = measure(context, bench, &order->error);
    order->replica = bench->replica;
    order->rounds = bench->order;
    order->monitor = bench->monitor;
    order->gpu_hung = gpu->hung;
    order->unwritable = journal.unwritable;
    be_gpu_stop(gpu);
    if (order->status == BE_OK && order->replica.again)
        be_snapshot_take(&order->snapshot, &journal.results, lseek(journal.file, 0, SEEK_END));
    be_journal_close(&journal);
    bench->journal = NULL;
}
