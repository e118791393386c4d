/* The smallest plug-in: cc -O3 -fno-math-errno -shared -fPIC -Iinclude roots.c -o roots.so -lm */
#include <breakeven/workload.h>

#include <math.h>

static be_status setup(be_job *job, be_error *error) {
    (void)error;
    for (uint64_t i = 0; i < job->size; i++)
        ((float *)job->buffers[0])[i] = (float)i;
    return BE_OK;
}

static void roots(const be_range *range) {
    const float *in = range->buffers[0];
    float *out = range->buffers[1];
    for (uint64_t i = range->begin; i < range->end; i++)
        out[i] = sqrtf(in[i]);
}

BE_PLUGIN = {
    BE_WORKLOAD_HEADER,
    .name = "roots",
    .buffers = {{BE_INPUT, sizeof(float), 0}, {BE_OUTPUT, sizeof(float), 0}},
    .setup = setup,
    .range = roots,
};
