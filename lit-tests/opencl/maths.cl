// Overloads pick their instruction by sign, scalars are splatted, and pointer results arrive.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.bc
// RUN: %drivers %t.bc maths 'i32[]=-7,3,0,0,0,0,0,0,0,0,0,0' 'f32[]=2.5,1,0,0,0,0,0,0,0,0,0,0,0,0' | FileCheck %s

kernel void maths(global int *i, global float *f) {
  int negative = i[0], three = i[1];
  vstore2(max((int2)(negative, 9), three), 1, i);
  i[4] = max((uint)negative, (uint)three);
  i[5] = add_sat((char)(negative * 18), (char)negative);
  i[6] = upsample((char)negative, (uchar)three);
  i[7] = mul_hi((uint)negative, (uint)three);
  i[8] = abs_diff(negative, three) + popcount(three);
  vstore2(shuffle((int4)(10, 11, 12, 13), (uint2)(three, 1)), 0, i + 9);

  float x = f[0], one = f[1], whole;
  int exponent;
  vstore2(clamp((float2)(x, -x), -one, 2.0f), 1, f);
  vstore2(step(one, (float2)(x, 0.5f)), 2, f);
  vstore2(ldexp((float2)(x, one), three), 3, f);
  vstore2(mix((float2)(0, 4), (float2)(x), 0.5f), 4, f);
  f[10] = modf(x, &whole) + 10 * whole;
  f[11] = frexp(x, &exponent);
  i[11] = exponent;
  f[12] = dot(x, x);
  f[13] = dot((float2)(x, one), (float2)(2, 3));
}

// CHECK: maths.0: -7 3 3 9 -7 -128 -1789 2 12 13 11 2
// CHECK: maths.1: 2.5 1 2 -1 1 0 20 8 1.25 3.25 20.5 0.625 6.25 8
