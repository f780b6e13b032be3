// A true scalar is 1 and a true lane is -1. `any` and `all` look at the top bit alone.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.bc
// RUN: %drivers %t.bc compare 'f32[]=1' 'i32[]=1,-1' 'i32[14]' | FileCheck %s

kernel void compare(global float *f, global int *i, global int *out) {
  float2 odd = (float2)(f[0], NAN);
  vstore2(isnan(odd), 0, out);
  vstore2(isnotequal(odd, odd), 1, out);
  vstore2(islessgreater(odd, (float2)(0)), 2, out);
  vstore2(convert_int2(signbit((double2)(-f[0], f[0]))), 3, out);
  out[8] = isfinite(odd.x);
  out[9] = isunordered(odd.x, odd.y);
  out[10] = any((int2)(i[0]));
  out[11] = any(vload2(0, i));
  out[12] = all(vload2(0, i));
  out[13] = all(i[1]);
}

// CHECK: compare.2: 0 -1 0 -1 -1 0 -1 0 1 1 0 1 0 1
