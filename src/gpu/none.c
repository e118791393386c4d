/* Takes the place of cuda.c in a build without CUDA. */
#include "gpu/api.h"

const be_gpu_api *be_cuda(void) {
    return NULL;
}
