// libcu++ reads the timer as it waits, but needs no clock unless the wait has a deadline.
// RUN: %nvcc %s -o %t.ptx
// RUN: %spirv-drivers %t.ptx meet --global 64 --local 64 'u32[2]' + convert --global 32 --local 32 'f32[32]=2.5' | FileCheck %s
// RUN: %nvcc %s -DDEADLINE -o %t.ptx
// RUN: not llvm-spirv-rs %t.ptx -o %t.spv 2>&1 | FileCheck %s --check-prefix=CLOCK
// CLOCK: SPV_KHR_shader_clock
#include <cuda/barrier>

// CHECK: meet.0: 64 4096
extern "C" __global__ void meet(unsigned *sums) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, 64);
  __syncthreads();
  atomicAdd(sums, 1);
#ifdef DEADLINE
  if (!barrier.try_wait_for(barrier.arrive(), cuda::std::chrono::seconds(1))) return;
#else
  barrier.arrive_and_wait();
#endif
  atomicAdd(sums + 1, *(volatile unsigned *)sums);
}

// Intel's driver cannot saturate in a kernel with warps of 32.
// CHECK: convert.0: 5 5 5
extern "C" __global__ void convert(float *values) {
  float own = values[threadIdx.x];
  values[threadIdx.x] = __float2int_rn(own) + __shfl_xor_sync(~0u, __float2uint_ru(own), 1);
}
