#include <breakeven/version.h>

const char *be_version(void) {
    return BE_VERSION;
}
