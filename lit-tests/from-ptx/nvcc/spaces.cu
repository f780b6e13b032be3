// RUN: %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: cvta.shared
// CHECK-DAG: cvta.local
// CHECK-DAG: cvta.const
// CHECK-DAG: isspacep.shared
// CHECK-DAG: ld.global.nc
// CHECK-DAG: ld.volatile
// CHECK-DAG: st.v4.
// CHECK-DAG: alloca.u64
#include <alloca.h>

#include "both.h"

__device__ int one = 1;
alignas(16) __device__ int global[8] = {1, -2, 3, -4, 5, -6, 7, -8};
alignas(16) __constant__ int constant[8] = {10, -20, 30, -40, 50, -60, 70, -80};

__device__ __attribute__((noinline)) void read(const void *from, int space) {
  SAME(!!__isGlobal(from) | !!__isShared(from) << 1 | !!__isLocal(from) << 2 | !!__isConstant(from) << 3, 1 << space);
  SHOW(((const int8_t *)from)[4]), SHOW(((const uint8_t *)from)[4]), SHOW(((const volatile int *)from)[one]);
  short4 shorts;
  int4 words;
  memcpy(&shorts, __builtin_assume_aligned(from, 16), sizeof shorts);
  memcpy(&words, __builtin_assume_aligned(from, 16), sizeof words);
  SHOW(shorts.x), SHOW(shorts.z), SHOW(shorts.w), SHOW(words.y), SHOW(words.w);
}

__device__ __attribute__((noinline)) void write(int *to, int value) {
  *(int4 *)to = {value, -value, value * 1000, value * -100000};
  ((char *)to)[one + 1] = 0x7e;
}

TEST {
  alignas(16) __shared__ int shared[8];
  alignas(16) int local[8];
  read(global, 0), read(constant + 4 * one, 3);
  write(global + 4, 11), write(shared, 12), write(local + 4 * one, 13);
  read(global + 4, 0), read(shared, 1), read(local + 4, 2);
  SHOW(constant[one]), SHOW(shared[one + 2]), SHOW(local[one + 4]), SAME(__ldg(global + one), global[one]);
  SAME(*(int *)__cvta_shared_to_generic(u32(__cvta_generic_to_shared(shared)) + 4), shared[1]);

  int *dynamic = (int *)alloca(32 * one), *heap = (int *)malloc(32 * one);
  write(dynamic, 14), write(heap, 15);
  read(dynamic, 2), read(heap, 0);
  free(heap);
}
