/* The runtime's own kernels. Each launch returns cudaGetLastError(). */
#ifndef BE_RUNTIME_GPU_KERNELS_H
#define BE_RUNTIME_GPU_KERNELS_H

#include <stddef.h>

int be_launch_empty(void *stream);

/* Between any two places that kernels can reach. */
int be_launch_copy(void *to, const void *from, size_t bytes, void *stream);

/* Clears a 64-bit word of host memory. A host that sees this also sees the stream's earlier work.
 */
int be_launch_signal(void *word, void *stream);

#endif
