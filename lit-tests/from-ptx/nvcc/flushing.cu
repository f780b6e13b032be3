// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 1 1 -ftz=true | FileCheck %s
// CHECK-DAG: mul.rn.ftz.f32
// CHECK-DAG: setp.lt.ftz.f32
// CHECK-DAG: cvt.rn.ftz.f32.f64
// CHECK-DAG: cvt.rmi.ftz.f32.f32
#include "both.h"
#include "numbers.h"

float flushed(float value) { return fabsf(value) < 0x1p-126f ? copysignf(0, value) : value; }

// The device computes with `a` and `b` as they are. The host flushes them first, and the result after.
#define FLUSHED(value) SAME(value, [](float a, float b) { return flushed(value); }(flushed(a), flushed(b)))

__device__ float factors[] = {0.0f, -1.0f, 0.25f, 0x1p100f, -0x1p-149f, 0x1.8p-127f, -0x1.4p-126f};

TEST {
  EACH(a, floats) EACH(b, factors) {
    FLUSHED(a + b), FLUSHED(a - b), FLUSHED(a * b), FLUSHED(a / b), FLUSHED(fmaf(a, b, b));
    FLUSHED(sqrtf(a)), FLUSHED(floorf(a)), FLUSHED(ceilf(a));
    FLUSHED(a < b ? 1.0f : 0.0f), FLUSHED(a == b ? 1.0f : 0.0f);
    SAME(double(a), double(flushed(a)));
  }
  EACH(a, doubles) SAME(float(a * 0x1p20), flushed(a * 0x1p20));
}
