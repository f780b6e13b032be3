// NVIDIA's headers compute these in plain C on the host, and by instructions on the device.
// RUN: env DRIVERS=intel %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: cvt.rm.f16.f32
// CHECK-DAG: cvt.rn.bf16x2.f32
// CHECK-DAG: mul.f16x2
// CHECK-DAG: add.sat.f16
// CHECK-DAG: max.NaN.bf16
// CHECK-DAG: cvt.rn.satfinite.e4m3x2.f32
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "both.h"
#include "numbers.h"

__device__ float edges[] = {0.0f, -0.0f, 1.0f, -2.5f, 0.1f, 0x1.002p0f, 0x1.03p0f, -0x1p-25f, 0x1.8p-24f, 0x1p-9f,
                            460.0f, 65519.0f, -65520.0f, 0x1.ffp127f, 0x1p-133f, INFINITY, NAN};

template <class T> __device__ u64 bits_unless_nan(T value) { return __hisnan(value) ? 0x7fff : as<uint16_t>(value); }
__device__ u64 bits(__half value) { return bits_unless_nan(value); }
__device__ u64 bits(__nv_bfloat16 value) { return bits_unless_nan(value); }
__device__ u64 bits(__half2 pair) { return bits(pair.y) << 16 | bits(pair.x); }
__device__ u64 bits(__nv_bfloat162 pair) { return bits(pair.y) << 16 | bits(pair.x); }

template <class T, class Pair> __device__ void arithmetic(T a, T b, Pair pair) {
  SHOW(__hadd(a, b)), SHOW(__hsub(a, b)), SHOW(__hmul(a, b)), SHOW(__hneg(a)), SHOW(__habs(a));
  // The sign of a saturated zero is not specified.
  SHOW(__habs(__hadd_sat(a, b))), SHOW(__habs(__hmul_sat(a, b)));
  SHOW(__hmin(a, b)), SHOW(__hmax(a, b));
  // For two zeros, the host's code disagrees with the manual.
  if (!__heq(a, b)) SHOW(__hmax_nan(a, b));
  SHOW(__heq(a, b)), SHOW(__hlt(a, b)), SHOW(__hgeu(a, b)), SHOW(__hneu(a, b));
  Pair swapped = __lowhigh2highlow(pair);
  SHOW(pair), SHOW(__hmul2(pair, pair)), SHOW(__hsub2(pair, swapped)), SHOW(__hmin2(pair, swapped));
  SHOW(__hlt2(pair, swapped)), SHOW(__hgeu2_mask(pair, swapped));
}

TEST {
  EACH(x, edges) {
    SHOW(__float2half_rn(x)), SHOW(__float2half_rz(x)), SHOW(__float2half_rd(x)), SHOW(__float2half_ru(x));
    SHOW(__float2bfloat16_rn(x)), SHOW(__float2bfloat16_rz(x)), SHOW(__float2bfloat16_rd(x)), SHOW(__float2bfloat16_ru(x));
    // Rounding by way of `float` would lose the addend.
    SHOW(__double2half(x + 0x1p-40)), SHOW(__double2bfloat16(x - 0x1p-40));
    __half half = __float2half(x);
    __nv_bfloat16 brain = __float2bfloat16(x);
    SHOW(__half2float(half)), SHOW(__half2int_rz(half)), SHOW(__half2short_rz(half)), SHOW(__half2ull_rz(half));
    SHOW(__bfloat162float(brain)), SHOW(__bfloat162uint_rz(brain)), SHOW(__bfloat162ll_rz(brain));
    EACH(y, edges) {
      arithmetic(half, __float2half(y), __floats2half2_rn(x, y));
      arithmetic(brain, __float2bfloat16(y), __floats2bfloat162_rn(x, y));
      if (x != x || y != y) continue;
      SHOW(__nv_cvt_float2_to_fp8x2({x, y}, __NV_SATFINITE, __NV_E4M3));
      SHOW(__nv_cvt_float2_to_fp8x2({x, y}, __NV_SATFINITE, __NV_E5M2));
    }
  }
  EACH(x, integers) {
    SHOW(__int2half_rn(x)), SHOW(__uint2half_rz(x)), SHOW(__short2half_rd(x)), SHOW(__ll2half_ru(x));
    SHOW(__int2bfloat16_rn(x)), SHOW(__ull2bfloat16_rn(x)), SHOW(__ll2bfloat16_rn(x));
  }
  _Pragma("unroll 1") for (int byte = 0; byte < 256; byte++) {
    SHOW(__half(__nv_cvt_fp8_to_halfraw(byte, __NV_E4M3))), SHOW(__half(__nv_cvt_fp8_to_halfraw(byte, __NV_E5M2)));
  }
}
