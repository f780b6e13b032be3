// Loads of many `half`s from read-only memory, whether the source or the optimiser joins them.
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: %cuda %t.bc sums 'f32[4]' 'in:x16[32]=3c00,4000,4200,4400' | FileCheck %s
// CHECK: sums.0: 7{{(\.0)?}} 6{{(\.0)?}} 10{{(\.0)?}} 1
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void sums(global float *restrict out, global const half8 *restrict in) {
  half8 eight = in[0] + in[1].s76543210 + (half8)2;
  global const half *single = (global const half *)(in + 2);
  half4 four = as_half4(((global const uint2 *)in)[6]);
  out[0] = (eight * eight.s10325476 / (half8)7).s0;
  out[1] = single[0] + single[1] + single[2];
  out[2] = four.x + four.y + four.z + four.w;
  out[3] = ilogb(out[3] / out[3]) == FP_ILOGBNAN;
}
