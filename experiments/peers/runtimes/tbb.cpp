/* oneTBB promises no worker a part, and may run a whole loop on the caller. That is in its favour.
 */
#include "peer.h"

#include <tbb/parallel_for.h>

static const char *fork_and_join(const be_peer_call *call) {
    tbb::parallel_for(
        0U, call->threads, [](unsigned) { asm volatile(""); }, tbb::static_partitioner());
    return nullptr;
}

BE_PEER(fork_join) = {nullptr, fork_and_join};
