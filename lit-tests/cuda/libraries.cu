// NVIDIA's headers, which are full of inline PTX, as clang compiles them by default and without optimisation.
// DEFINE: %{launches} = sort --global 64 --local 64 'i32[128]=0..' + groups --global 128 --local 128 'u32[3]' \
// DEFINE:   + counters --global 64 --local 64 'u32[2]' + staged --global 32 --local 32 'u32[128]=0..' 'u32[1]' \
// DEFINE:   + phases --global 64 --local 64 'u32[1]' + spaces --global 1 --local 1 'u32[4]' \
// DEFINE:   + maths --global 1 --local 1 'f64[4]=-3,1e90,1e-200,3e-290' 'u32[1]=32'
// RUN: %clang-cuda %s -O2 -o %t.bc
// RUN: %spirv-drivers %t.bc %{launches} | FileCheck %s
// RUN: %clang-cuda %s -O0 -g -o %t.bc
// RUN: %spirv-drivers %t.bc %{launches} | FileCheck %s
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

#include <cub/block/block_radix_sort.cuh>
#include <cuda/atomic>

namespace cg = cooperative_groups;

// CHECK: sort.0: -64 -63 -62 -61 {{.*}} -1 0 1 {{.*}} 61 62 63{{$}}
extern "C" __global__ void sort(int *keys) {
  using Sort = cub::BlockRadixSort<int, 64, 2>;
  __shared__ Sort::TempStorage storage;
  int own[2];
  for (int i = 0; i < 2; i++) own[i] = keys[2 * threadIdx.x + i] * 37 % 128 - 64;
  Sort(storage).Sort(own);
  for (int i = 0; i < 2; i++) keys[2 * threadIdx.x + i] = own[i];
}

// A tile of two warps uses shared memory that CUDA's driver reserves. The grid's workspace is never touched.
// CHECK: groups.0: 2016 6112 127
extern "C" __global__ void groups(unsigned *out) {
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  unsigned sum = cg::reduce(tile, threadIdx.x, cg::plus<unsigned>());
  if (tile.thread_rank() == 0) out[tile.meta_group_rank()] = sum;
  if (threadIdx.x == 127) out[2] = cg::this_grid().thread_rank();
}

// CHECK: counters.0: 64 63
extern "C" __global__ void counters(unsigned *out) {
  cuda::atomic_ref<unsigned, cuda::thread_scope_device>(out[0]).fetch_add(1);
  atomicMax_block((int *)out + 1, threadIdx.x);
}

// Each thread copies three words of its four, and the last becomes zero: 8128 - 2080.
// CHECK: staged.1: 6048
extern "C" __global__ void staged(const uint4 *in, unsigned *sum) {
  __shared__ uint4 stage[32];
  stage[threadIdx.x] = {9, 9, 9, 9};
  __pipeline_memcpy_async(stage + threadIdx.x, in + threadIdx.x, 16, 4);
  __pipeline_commit(), __pipeline_wait_prior(0), __syncthreads();
  uint4 got = stage[31 - threadIdx.x];
  atomicAdd(sum, got.x + got.y + got.z + got.w);
}

// In each of three phases, every thread sees the additions of all.
// CHECK: phases.0: 192
extern "C" __global__ void phases(unsigned *right) {
  __shared__ __mbarrier_t barrier;
  __shared__ unsigned totals[3];
  if (threadIdx.x == 0) __mbarrier_init(&barrier, 64), totals[0] = totals[1] = totals[2] = 0;
  __syncthreads();
  for (unsigned &total : totals) {
    atomicAdd(&total, 1);
    for (auto token = __mbarrier_arrive(&barrier); !__mbarrier_test_wait(&barrier, token);) {}
    atomicAdd(right, total == 64);
  }
}

// CHECK: spaces.0: 1 2 4 7
extern "C" __global__ void spaces(unsigned *out) {
  __shared__ unsigned shared[8];
  unsigned local;
  void *volatile pointers[] = {out, shared, &local};
  for (int i = 0; i < 3; i++) out[i] = __isGlobal(pointers[i]) | __isShared(pointers[i]) << 1 | __isLocal(pointers[i]) << 2;
  shared[5] = 7;
  volatile unsigned short_address = __cvta_generic_to_shared(shared);
  out[3] = *(unsigned *)__cvta_shared_to_generic(short_address + 20);
}

// libdevice's `pow` shifts by more than 63, and its `fmod` passes through a subnormal number.
// CHECK: maths.0: inf 1 1
// CHECK: maths.1: 0
extern "C" __global__ void maths(double *x, unsigned *bits) {
  double remainder = fmod(x[2], x[3]);
  x[0] = pow(x[0], x[1]), x[1] = remainder > 0, x[2] = remainder < x[3];
  *bits = 0xffffffffu >> *bits;
}
