/* Choosing code by instruction set and by whether the build has CUDA.
 *
 * The Makefile compiles NAME.simd.c once for each instruction set, and NAME.avx2.c for AVX2 alone.
 * BE_VARIANT gives each copy of a function its own name, and BE_PICK chooses among them. */
#ifndef BE_KERNELS_VARIANT_H
#define BE_KERNELS_VARIANT_H

#include <breakeven/workload.h>

typedef void be_range_fn(const be_range *range);

#ifndef BE_ISA
#define BE_ISA portable
#endif

#define BE_JOIN_(name, isa) name##_##isa
#define BE_JOIN(name, isa) BE_JOIN_(name, isa)
#define BE_VARIANT(name) BE_JOIN(name, BE_ISA)

#ifdef __x86_64__
#define BE_PICK(isa, portable, avx2, avx512)                                                       \
    ((isa) == BE_ISA_AVX512 ? (avx512) : (isa) == BE_ISA_AVX2 ? (avx2) : (portable))
#else
#define BE_PICK(isa, portable, avx2, avx512) (portable)
#endif

#if defined(__AVX512F__)
#define BE_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define BE_VECTOR_BYTES 32
#else
#define BE_VECTOR_BYTES 16
#endif

#ifdef __CUDACC__
#define BE_HOST_AND_DEVICE __host__ __device__
#else
#define BE_HOST_AND_DEVICE
#endif

#ifdef BE_CUDA
#define BE_IF_CUDA(enqueue) enqueue
#else
#define BE_IF_CUDA(enqueue) NULL
#endif

#endif
