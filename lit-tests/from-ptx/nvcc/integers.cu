// RUN: %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: mul.hi.s64
// CHECK-DAG: sad.u32
// CHECK-DAG: dp4a.s32.s32
// CHECK-DAG: dp2a.hi.u32.u32
// CHECK-DAG: rem.s64
#include "both.h"
#include "numbers.h"

template <class T> __device__ void operators(T a, T b) {
  SHOW(T(u64(a) + b)), SHOW(T(u64(a) - b)), SHOW(T(u64(a) * b)), SHOW(T(u64(a) * b + a)), SHOW(T(-u64(a)));
  SHOW(T(a & b)), SHOW(T(a | ~b)), SHOW(T(a ^ b));
  SHOW((a < b) | (a <= b) << 1 | (a == b) << 2 | (a > 7) << 3 | (a && !b) << 4);
  SHOW(a < b ? a : b), SHOW(a > b ? a : b);
  SHOW(T(u64(a) << (b & 8 * sizeof a - 1))), SHOW(T(a >> (b & 8 * sizeof a - 1)));
  SHOW(T(a / 10)), SHOW(T(a % 7));
  if (b != 0 && b != T(-1)) SHOW(T(a / b)), SHOW(T(a % b));
}

__device__ void intrinsics(u64 a, u64 b) {
  i32 s = a, t = b;
  u32 u = a, v = b;
  SHOW(i64(s) * t), SHOW(u64(u) * v + a), SHOW(int16_t(a) * int16_t(b));
  SAME(__mulhi(s, t), i32(i64(s) * t >> 32));
  SAME(__umulhi(u, v), u32(u64(u) * v >> 32));
  SAME(__mul64hi(a, b), i64(__int128(i64(a)) * i64(b) >> 64));
  SAME(__umul64hi(a, b), u64((unsigned __int128)a * b >> 64));
  SAME(__mul24(s, t), (s << 8 >> 8) * (t << 8 >> 8));
  SAME(__umul24(u, v), (u & 0xffffff) * (v & 0xffffff));
  SAME(__sad(s, t, 5), u32(llabs(i64(s) - t) + 5));
  SAME(__usad(u, v, 5), u32(llabs(i64(u) - v) + 5));
  SAME(__hadd(s, t), i32(i64(s) + t >> 1));
  SAME(__urhadd(u, v), u32(u64(u) + v + 1 >> 1));
  SHOW(abs(s | 1)), SHOW(llabs(i64(a | 1)));

  i32 signed_dot = 9;
  for (int at = 0; at < 32; at += 8) signed_dot += int8_t(s >> at) * int8_t(t >> at);
  SAME(__dp4a(s, t, 9), signed_dot);
  SAME(__dp2a_lo(s, t, 9), int16_t(s) * int8_t(t) + (s >> 16) * int8_t(t >> 8) + 9);
  SAME(__dp2a_hi(u, v, 9u), (u & 0xffff) * (v >> 16 & 0xff) + (u >> 16) * (v >> 24) + 9);
}

TEST {
  EACH(a, integers) EACH(b, integers) {
    operators<int8_t>(a, b), operators<uint16_t>(a, b), operators<int16_t>(a, b);
    operators<i32>(a, b), operators<u32>(a, b), operators<i64>(a, b), operators<u64>(a, b);
    intrinsics(a, b);
  }
}
