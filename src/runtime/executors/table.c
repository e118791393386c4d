/* Every executor. libbreakeven is built with BE_CPU_ONLY, and knows the GPU's only by name. */
#include "runtime/executor.h"

#define EXECUTORS(CPU, GPU)                                                                        \
    CPU(serial)                                                                                    \
    CPU(spawn)                                                                                     \
    CPU(pool)                                                                                      \
    CPU(openmp)                                                                                    \
    CPU(tbb)                                                                                       \
    GPU(gpu, "gpu")                                                                                \
    GPU(gpu_resident, "gpu-resident")                                                              \
    GPU(gpu_cold, "gpu-cold")                                                                      \
    GPU(hybrid, "hybrid")                                                                          \
    CPU(auto)

#define ROW(row, ...) &be_executor_##row,
#define NAME_ONLY(row, text) &(const be_executor){.name = (text), .traits = BE_NEEDS_GPU},

#ifdef BE_CPU_ONLY
const be_executor *const be_executors[] = {EXECUTORS(ROW, NAME_ONLY) NULL};
#else
const be_executor *const be_executors[] = {EXECUTORS(ROW, ROW) NULL};
#endif
