#include "base/seed.h"

#include "base/parse.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>

be_status be_draw_seed(uint64_t *seed, be_error *error) {
    if (getrandom(seed, sizeof *seed, 0) < 0)
        return BE_FAIL(error, BE_FAILED, "no random numbers from the system: %s", strerror(errno));
    *seed %= BE_MAX_SIZE;
    return BE_OK;
}
