// Directed rounding of seeded operands, subnormal ones among them. Only bits are moved, so no device may differ.
// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: fma.rm.f32
// CHECK-DAG: sqrt.rp.f64
#include <fenv.h>

#include "both.h"

__device__ u64 next(u64 &state) { return (state = state * 6364136223846793005 + 1442695040888963407) ^ state >> 29; }

// Exponents cluster near the ends and the middle, and fractions often have runs of ones or zeros.
template <class T, class Bits, int FRACTION> __device__ T number(u64 &state) {
  constexpr Bits MOST = Bits(-1) >> 1 >> FRACTION;
  u64 choice = next(state), fraction = next(state), spread = choice >> 40;
  Bits exponents[] = {Bits(spread % 3), Bits(MOST - spread % 3), Bits(MOST / 2 + spread % 5), Bits(MOST / 2 - 30 + spread % 60), Bits(spread % MOST)};
  if (choice & 256) fraction = choice & 512 ? ~0ull << fraction % 64 : fraction % 4;
  return as<T>(Bits(Bits(choice >> 10 & 1) << (8 * sizeof(T) - 1) | exponents[choice % 5] << FRACTION | fraction & ((Bits(1) << FRACTION) - 1)));
}

#ifndef __CUDACC__
template <class T, class Compute> T rounded(int mode, Compute compute) {
  fesetround(mode);
  volatile T result = compute();
  fesetround(FE_TONEAREST);
  return result;
}
#endif

#define MIX(index, call, mode, value) sums[index] = sums[index] * 31 + bits(EITHER(call, rounded<T>(mode, [&] { return value; })))
#define MODES(index, name, arguments, value) \
  MIX(index, name##_rz arguments, FE_TOWARDZERO, value), MIX(index, name##_rd arguments, FE_DOWNWARD, value), MIX(index, name##_ru arguments, FE_UPWARD, value)
#define ALL(Real, Bits, FRACTION, add, mul, div, root, fused) \
  for (int i = 0; i < 20000; i++) { \
    using T = Real; \
    volatile T a = number<T, Bits, FRACTION>(state), b = number<T, Bits, FRACTION>(state), c = number<T, Bits, FRACTION>(state); \
    MODES(0, add, (a, b), a + b), MODES(1, mul, (a, b), a * b), MODES(2, div, (a, b), a / b); \
    MODES(3, root, (a), sqrt(a)), MODES(4, fused, (a, b, c), fma(a, b, c)); \
  } \
  for (u64 sum : sums) SHOW(sum)

TEST {
  u64 state = 1, sums[5] = {};
  ALL(float, u32, 23, __fadd, __fmul, __fdiv, __fsqrt, __fmaf);
  ALL(double, u64, 52, __dadd, __dmul, __ddiv, __dsqrt, __fma);
}
