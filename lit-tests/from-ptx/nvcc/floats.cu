// RUN: env DRIVERS=intel %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: add.rz.f32
// CHECK-DAG: fma.rm.f64
// CHECK-DAG: div.rp.f32
// CHECK-DAG: sqrt.rm.f64
// CHECK-DAG: rcp.rz.f32
// CHECK-DAG: cvt.sat.f32.f32
// CHECK-DAG: setp.ltu.f
#include "both.h"
#include "numbers.h"

#define MODE(call, mode, value) SAME(call, in_mode(mode, [&] { return value; }))
#define MODES(name, arguments, value)                                                             \
  MODE(name##_rn arguments, FE_TONEAREST, value), MODE(name##_rz arguments, FE_TOWARDZERO, value), \
      MODE(name##_rd arguments, FE_DOWNWARD, value), MODE(name##_ru arguments, FE_UPWARD, value)

template <class T> __device__ void plain(T a, T b) {
  SHOW(a + b), SHOW(a - b), SHOW(a * b), SHOW(a / b), SHOW(-a), SHOW(fabs(a));
  SHOW(a == b), SHOW(a != b), SHOW(a < b), SHOW(a >= b), SHOW(!(a >= b)), SHOW(!(a < b)), SHOW(a < b || a > b);
  // C leaves open which zero is the lesser.
  SHOW(fmin(a, b) + T(0)), SHOW(fmax(a, b) + T(0));
  if (b == b) SHOW(copysign(a, b));
  // These are exact, and libdevice computes them with many kinds of instruction.
  SHOW(fmod(a, b)), SHOW(remainder(a, b)), SHOW(nextafter(a, b)), SHOW(fdim(a, b));
}

template <class T> __device__ void single(T a) {
  int exponent = 0;
  SHOW(floor(a)), SHOW(ceil(a)), SHOW(trunc(a)), SHOW(rint(a)), SHOW(round(a));
  SHOW(!!isnan(a)), SHOW(!!isinf(a)), SHOW(!!isfinite(a)), SHOW(ldexp(a, -3)), SHOW(logb(a));
  if (isfinite(a)) SHOW(frexp(a, &exponent)), SHOW(exponent);
}

TEST {
  EACH(a, floats) {
    single(a);
    MODES(__fsqrt, (a), sqrtf(a));
    MODES(__frcp, (a), 1 / a);
    SAME(__saturatef(a), a > 1 ? 1 : a > 0 ? a : 0.0f);
    EACH(b, floats) {
      plain(a, b);
      MODES(__fadd, (a, b), a + b);
      MODES(__fsub, (a, b), a - b);
      MODES(__fmul, (a, b), a * b);
      MODES(__fdiv, (a, b), a / b);
      MODES(__fmaf, (a, b, -a), fmaf(a, b, -a));
    }
  }
  EACH(a, doubles) {
    single(a);
    MODES(__dsqrt, (a), sqrt(a));
    MODES(__drcp, (a), 1 / a);
    EACH(b, doubles) {
      plain(a, b);
      MODES(__dadd, (a, b), a + b);
      MODES(__dsub, (a, b), a - b);
      MODES(__dmul, (a, b), a * b);
      MODES(__ddiv, (a, b), a / b);
      MODES(__fma, (a, b, -a), fma(a, b, -a));
    }
  }
}
