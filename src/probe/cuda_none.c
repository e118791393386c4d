/* In place of cuda.c, where the toolkit has no CUPTI. */
#include "probe/process.h"

BE_EXPORT int InitializeInjection(void);
int InitializeInjection(void) {
    if (be_probe.process) {
        be_probe.process->cuda_begin = be_ticks();
        strncpy(be_probe.process->no_cuda, "breakeven was built without the toolkit's CUPTI",
                sizeof be_probe.process->no_cuda - 1);
    }
    return 1;
}
