// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.bc
// RUN: %drivers %t.bc convert 'i32[]=-300,16777217' 'f32[]=2.5' 'i32[14]' | FileCheck %s

kernel void convert(global int *i, global float *f, global int *out) {
  out[0] = convert_char(i[0]);
  out[1] = convert_char_sat(i[0]);
  out[2] = convert_uchar_sat(i[0]);
  out[3] = convert_char_sat((uint)i[0]);
  out[4] = convert_int(convert_uchar_rte(i[0]));
  out[5] = convert_int_rte(f[0]);
  out[6] = convert_int_rtp(f[0]);
  out[7] = convert_int_rtn(-f[0]);
  out[8] = convert_uint_sat(-f[0]);
  out[9] = convert_float_rtp(i[1]);
  out[10] = convert_float_rtz(i[1]);
  out[11] = convert_long2((uint2)(i[0])).y >> 32;

  ushort halves[2];
  vstore_half_rtp(2049.0f + f[0] - 2.5f, 0, (half *)halves);
  vstore_half_rtz(2049.0f + f[0] - 2.5f, 1, (half *)halves);
  vstore2(convert_int2(vload_half2(0, (half *)halves)), 6, out);
}

// CHECK: convert.2: -44 -128 0 127 212 2 3 -3 0 16777218 16777216 0 2050 2048
