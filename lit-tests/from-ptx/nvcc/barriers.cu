// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 2 80 | FileCheck %s
// CHECK-DAG: bar.sync
// CHECK-DAG: bar.red.popc.u32
// CHECK-DAG: bar.red.and.pred
// CHECK-DAG: bar.warp.sync
#include "both.h"

#ifndef __CUDACC__
int count(bool holds) { return std::ranges::count(of_block(holds), 1); }
#endif

// A running sum, in which each step reads what other warps wrote in the step before.
__device__ __attribute__((noinline)) u32 scan(u32 *cells, u32 value) {
  for (u32 distance = 1; distance < blockDim.x; distance *= 2) {
    cells[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x >= distance) value += cells[threadIdx.x - distance];
    __syncthreads();
  }
  return value;
}

TEST {
  __shared__ u32 cells[80];
  u32 x = threadIdx.x;
  SHOW(gridDim.x), SHOW(blockDim.y), SHOW(scan(cells, x * x + blockIdx.x));
  SAME(__syncthreads_count(x % 3 == blockIdx.x), count(x % 3 == blockIdx.x));
  SAME(!!__syncthreads_and(x < 79 + blockIdx.x), count(x < 79 + blockIdx.x) == 80);
  SAME(!!__syncthreads_or(x == 79 + blockIdx.x), count(x == 79 + blockIdx.x) > 0);
  if (x < 64) {
    cells[x] = 7 * x;
    __syncwarp();
    SHOW(cells[x ^ 31]);
  }
}
