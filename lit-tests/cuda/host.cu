// What passes between a kernel and its host.
// DEFINE: %{one} = --global 1 --local 1
// DEFINE: %{launches} = __write_weights --global 4 --local 2 'f32[4]=10,20,30,40' u64=4 u64=100 + weigh %{one} \
// DEFINE:   + __read_total %{one} 'f32[1]' u64=0 u64=4 + __read_weights %{one} 'f32[4]' u64=0 u64=16 \
// DEFINE:   + reverse --global 4 --local 4 'i32[4]=1..' local[16] + check --global 4 --local 2 'i32[4]=1,1,1,0' \
// DEFINE:   + choose %{one} i32=1 'u8[3]=104,105,0'
// RUN: %clang-cuda %s -O2 -o %t.bc
// RUN: %spirv-drivers %t.bc %{launches} | FileCheck %s
// RUN: %clang-cuda %s -O0 -g -fcuda-short-ptr -o %t.bc
// RUN: %spirv-drivers %t.bc %{launches} | FileCheck %s
// RUN: %nvcc %s -o %t.ptx
// RUN: %spirv-drivers %t.ptx %{launches} | FileCheck %s
#include <assert.h>
#include <stdio.h>

__constant__ float weights[4] = {1, 2, 3, 4};
__device__ float total = 0.5;

// The write starts at the second weight, and stops at the variable's end.
// CHECK: __read_total.0: 61.5
// CHECK: __read_weights.0: 1 10 20 30
extern "C" __global__ void weigh() {
  for (float weight : weights) total += weight;
}

// CHECK: reverse.0: 4 3 2 1
extern "C" __global__ void reverse(int *values) {
  extern __shared__ int dynamic[];
  dynamic[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = dynamic[3 - threadIdx.x];
}

// CHECK: host.cu:[[#@LINE+4]]: void check(int *): block: [1,0,0], thread: [1,0,0] Assertion `*own % 2` failed.
// CHECK-NEXT: check.0: 5 5 5 0
extern "C" __global__ void check(int *values) {
  int *own = values + blockIdx.x * blockDim.x + threadIdx.x;
  assert(*own % 2);
  *own = 5;
}

// CHECK: odd 1
// CHECK-NEXT: [  yes] <hi> 1
extern "C" __global__ void choose(int number, const char *text) {
  printf(number % 2 ? "odd %d\n" : "even %d\n", number);
  printf("[%5s] <%s> %d\n", number ? "yes" : "no", text, *text > 0);
}
