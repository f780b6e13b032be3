// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 1 64 | FileCheck %s
// CHECK-DAG: shfl.sync.up.b32
// CHECK-DAG: shfl.sync.bfly.b32
// CHECK-DAG: vote.sync.uni.pred
// CHECK-DAG: match.any.sync.b64
// CHECK-DAG: match.all.sync.b32
// CHECK-DAG: redux.sync.min.s32
#include "both.h"

const u32 ALL = 0xffffffff;

__device__ int widths[] = {32, 8, 2};
__device__ int distances[] = {0, 1, 5, 19};

#ifndef __CUDACC__
u32 lanes_with(u64 own, u64 wanted) {
  u32 mask = 0, lane = 0;
  for (u64 value : of_warp(own)) mask |= u32(value == wanted) << lane++;
  return mask;
}

template <class T, class Join> T folded(T own, Join join) {
  auto values = of_warp(own);
  T result = values[0];
  for (int lane = 1; lane < 32; lane++) result = join(result, T(values[lane]));
  return result;
}
#endif

#define REDUCE(intrinsic, own, value) SAME(intrinsic(ALL, own), folded(own, [](auto a, auto b) { return value; }))

TEST {
  int lane = threadIdx.x % 32;
  u64 wide = (threadIdx.x + 1) * 0x9e3779b97f4a7c15;
  u32 own = wide >> 20;
  EACH(width, widths) EACH(by, distances) {
    int first = lane & -width, end = first + width;
    SAME(__shfl_sync(ALL, own, lane + by, width), of_warp(own)[first + (lane + by) % width]);
    SAME(__shfl_up_sync(ALL, own, by, width), of_warp(own)[lane - by >= first ? lane - by : lane]);
    SAME(__shfl_down_sync(ALL, wide, by, width), of_warp(wide)[lane + by < end ? lane + by : lane]);
    SAME(__shfl_xor_sync(ALL, own, by, width), of_warp(own)[(lane ^ by) < end ? lane ^ by : lane]);
  }

  SAME(__ballot_sync(ALL, own & 1), lanes_with(own & 1, 1));
  SAME(!!__all_sync(ALL, threadIdx.x < 63), lanes_with(threadIdx.x < 63, 1) == ALL);
  SAME(!!__any_sync(ALL, threadIdx.x == 63), lanes_with(threadIdx.x == 63, 1) != 0);
  SAME(!!__uni_sync(ALL, threadIdx.x > 40), threadIdx.x < 32);
  SAME(__match_any_sync(ALL, wide >> 62 << 40), lanes_with(wide >> 62, wide >> 62));
  int are_equal = threadIdx.x < 32;
  SAME(__match_all_sync(ALL, threadIdx.x / 40, &are_equal), are_equal ? ALL : 0), SHOW(!!are_equal);

  REDUCE(__reduce_add_sync, own, a + b), REDUCE(__reduce_xor_sync, own, a ^ b);
  REDUCE(__reduce_min_sync, i32(own), std::min(a, b)), REDUCE(__reduce_max_sync, own, std::max(a, b));

  // The two sides of a branch work apart.
  if (lane % 2) SAME(__shfl_sync(0xaaaaaaaa, 3 * lane, 5), 15);
  else SAME(__ballot_sync(0x55555555, lane < 8), 0x55u);
}
