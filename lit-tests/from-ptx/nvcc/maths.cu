// libdevice builds on the approximate instructions. Each result must be near the host's, which is taken in `long double`.
// RUN: %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: ex2.approx
// CHECK-DAG: lg2.approx
// CHECK-DAG: sin.approx
// CHECK-DAG: rcp.approx.ftz.f64
// CHECK-DAG: rsqrt.approx
// CHECK-DAG: div.approx
#include "both.h"

__device__ double arguments[] = {0.0625, 0.296875, 0.875, 1.75, 9.25, 41.5};

// Only the leading bits are shown. No result here lies so close to a step that a few units in the last place cross it.
__device__ u64 leading(float value) { return bits(value) + 0x555 >> 12; }
__device__ u64 leading(double value) { return bits(value) + 0x55555 >> 20; }

#define NEAR(device, host) SHOW(leading(T(EITHER(device, [](long double x) { return host; }(x)))))
#define BOTH(call) NEAR(call, call)

template <class T> __device__ void library(T x) {
  BOTH(sin(x)), BOTH(cos(x)), BOTH(tan(x)), BOTH(atan(x)), BOTH(sin(x * 0x1p40f));
  BOTH(exp(x)), BOTH(expm1(-x)), BOTH(log(x)), BOTH(log2(x)), BOTH(log1p(x));
  BOTH(pow(x, x / 4)), BOTH(cbrt(x)), BOTH(hypot(x, x + 1)), BOTH(tanh(x)), BOTH(asinh(x)), BOTH(erf(x));
  NEAR(rsqrt(x), 1 / sqrt(x));
}

__device__ void quick(float x) {
  typedef float T;
  NEAR(__sinf(x), sin(x)), NEAR(__cosf(x), cos(x)), NEAR(__expf(x), exp(x)), NEAR(__log2f(x), log2(x));
  NEAR(__fdividef(3, x), 3 / x);
}

TEST {
  EACH(x, arguments) library<float>(x), library<double>(x), quick(x);
}
