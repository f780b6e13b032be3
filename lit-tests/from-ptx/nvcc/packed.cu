// The intrinsics that treat a word as two halves or four bytes.
// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK: prmt.b32
#include "both.h"

__device__ u32 words[] = {0, 0x01020304, 0x7f80ff01, 0x80007fff, 0xfffe8001, 0xffffffff};

template <class Lane, class Compute> u32 by_lane(u32 x, u32 y, bool saturates, Compute compute) {
  u32 result = 0, width = 8 * sizeof(Lane);
  for (u32 at = 0; at < 32; at += width) {
    int lane = compute(Lane(x >> at), Lane(y >> at));
#ifndef __CUDACC__
    if (saturates) lane = clamped<int>(lane, std::numeric_limits<Lane>::min(), std::numeric_limits<Lane>::max());
#endif
    result |= (lane & (1u << width) - 1) << at;
  }
  return result;
}

#define LANES(intrinsic, Lane, saturates, value) \
  SAME(intrinsic(x, y), by_lane<Lane>(x, y, saturates, [](int a, int b) { return value; }))

TEST {
  EACH(x, words) EACH(y, words) {
    LANES(__vadd2, int16_t, false, a + b), LANES(__vsub4, int8_t, false, a - b);
    LANES(__vaddss2, int16_t, true, a + b), LANES(__vaddus4, uint8_t, true, a + b);
    LANES(__vsubss4, int8_t, true, a - b), LANES(__vsubus2, uint16_t, true, a - b);
    LANES(__vmaxs2, int16_t, false, a > b ? a : b), LANES(__vminu4, uint8_t, false, a < b ? a : b);
    LANES(__vcmpgts4, int8_t, false, -(a > b)), LANES(__vsetleu2, uint16_t, false, a <= b);
    LANES(__vavgu4, uint8_t, false, a + b + 1 >> 1), LANES(__vabsdiffs2, int16_t, false, abs(a - b));
  }
}
