// RUN: env DRIVERS=intel %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: cvt.rmi.s32.f32
// CHECK-DAG: cvt.rpi.u64.f64
// CHECK-DAG: cvt.rz.f32.u64
// CHECK-DAG: cvt.rm.f64.s64
// CHECK-DAG: cvt.rp.f32.f64
#include "both.h"
#include "numbers.h"

#define MODE(call, mode, value) SAME(call, in_mode(mode, [&] { return value; }))
#define MODES(name, argument, value)                                                              \
  MODE(name##_rn(argument), FE_TONEAREST, value), MODE(name##_rz(argument), FE_TOWARDZERO, value), \
      MODE(name##_rd(argument), FE_DOWNWARD, value), MODE(name##_ru(argument), FE_UPWARD, value)

#ifndef __CUDACC__
// What CUDA's manual gives for a NaN depends on the types.
template <class T, class From> T saturated(From value) {
  if (value != value) return sizeof(T) == 8 || sizeof value == 8 ? T(1) << 8 * sizeof(T) - 1 : 0;
  return clamped<long double>(nearbyintl(value), std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}
#endif

TEST {
  EACH(x, floats) {
    MODES(__float2int, x, saturated<i32>(x));
    MODES(__float2uint, x, saturated<u32>(x));
    MODES(__float2ll, x, saturated<i64>(x));
    MODES(__float2ull, x, saturated<u64>(x));
    SHOW(double(x));
    if (fabsf(x) < 100) SHOW(int8_t(x)), SHOW(int16_t(x)), SHOW(uint8_t(fabsf(x))), SHOW(llroundf(x));
  }
  EACH(x, doubles) {
    MODES(__double2int, x, saturated<i32>(x));
    MODES(__double2uint, x, saturated<u32>(x));
    MODES(__double2ll, x, saturated<i64>(x));
    MODES(__double2ull, x, saturated<u64>(x));
    MODES(__double2float, x, float(x));
  }
  EACH(x, integers) {
    // A `long double` holds each exactly, so the host rounds once.
    MODES(__int2float, i32(x), float((long double)i32(x)));
    MODES(__uint2float, u32(x), float((long double)u32(x)));
    MODES(__ll2float, i64(x), float((long double)i64(x)));
    MODES(__ull2float, x, float((long double)x));
    MODES(__ll2double, i64(x), double((long double)i64(x)));
    MODES(__ull2double, x, double((long double)x));
    SHOW(float(int8_t(x))), SHOW(float(uint16_t(x))), SHOW(double(int16_t(x))), SHOW(double(u32(x)));
    SHOW(i64(int8_t(x))), SHOW(u32(int16_t(x))), SHOW(i64(i32(x))), SHOW(u64(uint8_t(x)));
    SAME(__hiloint2double(x >> 32, x), as<double>(x));
  }
}
