// Lets one program be compiled by nvcc and by the host's compiler. Its kernel is `TEST { ... }`, and it prints by SHOW.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __CUDACC__
#define TEST extern "C" __global__ void test()
// An intrinsic, and what it must give.
#define EITHER(device, host) (device)
#else
#include "host.h"
#define TEST void test()
#define EITHER(device, host) (host)
#endif

typedef int32_t i32;
typedef uint32_t u32;
typedef long long i64;
typedef unsigned long long u64;

template <class To, class From> __device__ To as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T> __device__ u64 bits(T value) { return value; }
// A NaN's sign and payload are not specified.
__device__ inline u64 bits(float value) { return value != value ? 0x7fffffff : as<u32>(value); }
__device__ inline u64 bits(double value) { return value != value ? 0x7fffffffffffffff : as<u64>(value); }

// Counts each thread's values, so that sorted output has them in order.
__device__ u32 shown[256];

__device__ __attribute__((noinline)) void show(int line, u64 value) {
  u32 thread = blockIdx.x * blockDim.x + threadIdx.x;
  printf("thread %03u, value %06u, line %d: %llx\n", thread, shown[thread]++, line, value);
}

#define SHOW(...) show(__LINE__, bits(__VA_ARGS__))
#define SAME(device, host) SHOW(EITHER(device, host))

// The tables are not constant, so nvcc cannot fold what is computed from them.
#define EACH(name, table) _Pragma("unroll 1") for (auto name : table)

template <class T> __device__ T clamped(T value, T least, T greatest) {
  return value < least ? least : value > greatest ? greatest : value;
}
