// RUN: %clang-cl -cl-std=CL2.0 %s -o %t.bc
// RUN: %cuda-vs-opencl %t.bc exact --global 10,10 'in:f32[]=0,-0,0.5,-2.5,2.5,0.49999997,-1e-20,70000.7,-inf,3e10' 'f32[3200]' \
// RUN:   + close --global 3,3 'in:f32[]=0.3,-0.7,0.85' 'f32[576]' | FileCheck %s
// CHECK: exact.1: 0 0 0 0 0
// CHECK: close.1: 0.4030

#pragma OPENCL FP_CONTRACT OFF

float from_half(float x, int mode) {
  ushort bits[4];
  if (mode == 0) vstore_half(x, 0, (half *)bits);
  if (mode == 1) vstore_half_rtz(x, 0, (half *)bits);
  if (mode == 2) vstore_half2_rtn((float2)(x), 0, (half *)bits);
  return vload_half(0, (half *)bits);
}

kernel void exact(global const float *values, global float *out) {
  float x = values[get_global_id(0)], y = values[get_global_id(1)], whole;
  int number;
  out += get_global_linear_id() * 32;
  *out++ = round(x), *out++ = rint(x), *out++ = floor(x), *out++ = ceil(x), *out++ = trunc(x);
  *out++ = sign(x), *out++ = copysign(x, y), *out++ = step(x, y);
  *out++ = maxmag(x, y) + 0.0f, *out++ = minmag(x, y) + 0.0f;
  *out++ = as_int(nextafter(x, y)) % 1000;
  *out++ = fract(x, &whole), *out++ = whole;
  *out++ = modf(x, &whole), *out++ = whole;
  *out++ = frexp(x, &number), *out++ = number;
  *out++ = remquo(x, y, &number), *out++ = isfinite(x) && y != 0 ? number % 128 : 0;
  *out++ = fmod(x, y), *out++ = ldexp(x, 3);
  *out++ = convert_int_sat_rte(x), *out++ = convert_uchar_sat_rtp(x), *out++ = convert_long_sat_rtn(x);
  *out++ = isnormal(x) + 2 * isinf(x) + 4 * signbit(x) + 8 * isnan((float2)(x / y)).y;
  *out++ = from_half(x, 0), *out++ = from_half(x, 1), *out++ = from_half(x, 2);
  *out++ = as_int(convert_float_rtz(x / 3.0)) % 1000, *out++ = as_int(convert_float_rtp(x / 3.0)) % 1000;
  // `powr` may be 16 ulp off, and large results are compared exactly; so only its special cases are here.
  *out++ = powr(x > 0 ? 1 : x, y == 0 ? y : 1), *out++ = isnan(nan(1u));
}

kernel void close(global const float *values, global float *out) {
  float x = values[get_global_id(0)], y = values[get_global_id(1)], other;
  float3 u = {x, y, 2}, v = {1, x, -y};
  int number;
  out += get_global_linear_id() * 64;
  *out++ = acospi(x), *out++ = asinpi(x), *out++ = atanpi(x), *out++ = atan2pi(x, y), *out++ = tanpi(x);
  *out++ = acos(x), *out++ = acosh(x + 2), *out++ = asin(x), *out++ = asinh(x), *out++ = atan(x), *out++ = atanh(x);
  *out++ = cbrt(x), *out++ = cos(x), *out++ = cosh(x), *out++ = cospi(x), *out++ = erf(x), *out++ = erfc(x);
  *out++ = exp(x), *out++ = exp2(x), *out++ = exp10(x), *out++ = expm1(x), *out++ = log(x), *out++ = log2(x);
  *out++ = log10(x), *out++ = log1p(x), *out++ = logb(x), *out++ = ilogb(x), *out++ = rsqrt(x), *out++ = sqrt(x);
  *out++ = sinh(x), *out++ = sinpi(x), *out++ = tan(x), *out++ = tanh(x), *out++ = tgamma(x), *out++ = fdim(x, y);
  *out++ = hypot(x, y), *out++ = pow(x, y), *out++ = powr(x, y), *out++ = pown(x, -3), *out++ = remainder(x, y);
  *out++ = rootn(x, 3), *out++ = rootn(x, -2), *out++ = rootn((double)x, 5);
  *out++ = sincos(x, &other), *out++ = other, *out++ = lgamma_r(x, &number), *out++ = number;
  *out++ = degrees(x), *out++ = radians(x), *out++ = mix(x, y, 0.25f), *out++ = smoothstep(-1.0f, 0.5f, x);
  *out++ = clamp(x, -0.5f, 0.5f), *out++ = mad(x, y, 2), *out++ = fma(x, y, 2), *out++ = fmax(x, y);
  *out++ = dot(u, v), *out++ = length(u * 1e30f) / 1e30f, *out++ = distance(u, v);
  vstore3(normalize(u * 1e30f), 0, out), vstore3(cross(u, v), 1, out);
}
