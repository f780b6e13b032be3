// Division is the hard case: nvcc's has chains that both subtract and add.
// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: addc.cc.
// CHECK-DAG: subc.cc.
// CHECK-DAG: madc.hi.u32
#include "both.h"
#include "numbers.h"

typedef unsigned __int128 u128;

__device__ void show_wide(u128 value) { SHOW(u64(value)), SHOW(u64(value >> 64)); }

// The low 96 bits of `a * b + c`, where `b` has 32 bits.
__device__ u128 multiply_add(u64 a, u32 b, u64 c) {
#ifdef __CUDACC__
  u32 words[3];
  asm("mad.lo.cc.u32 %0, %3, %5, %6; madc.hi.cc.u32 %1, %3, %5, %7; addc.u32 %2, 0, 0;"
      "mad.lo.cc.u32 %1, %4, %5, %1; madc.hi.u32 %2, %4, %5, %2;"
      : "=&r"(words[0]), "=&r"(words[1]), "=&r"(words[2])
      : "r"(u32(a)), "r"(u32(a >> 32)), "r"(b), "r"(u32(c)), "r"(u32(c >> 32)));
  return u128(words[2]) << 64 | u64(words[1]) << 32 | words[0];
#else
  return u128(a) * b + c;
#endif
}

TEST {
  EACH(a, integers) EACH(b, integers) {
    u128 x = u128(a) << 64 | b, y = u128(b ^ a >> 1) << 64 | ~a;
    show_wide(x + y), show_wide(x - y), show_wide(-x), show_wide(x * y);
    show_wide(x << b % 128), show_wide(__int128(x) >> b % 128);
    SHOW(x < y), SHOW(__int128(x) < __int128(y));
    show_wide(x / (a | 1)), show_wide(__int128(x) % __int128(y | 2));
    show_wide(multiply_add(a, b, ~b));
  }
}
