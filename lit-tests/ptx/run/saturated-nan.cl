// A saturating conversion makes 0 of a NaN. PTX's own does so only from `float` to 32 bits or fewer.
// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: %cuda-vs-opencl %t.bc k 'i64[4]=7' f32=nan f64=nan | FileCheck %s
// CHECK: k.0: 0 0 0 0
kernel void k(global long *out, float single, double wide) {
  out[0] = convert_long_sat(single);
  out[1] = convert_ulong_sat_rtp(single);
  out[2] = convert_int_sat(wide);
  out[3] = convert_short2_sat((double2)wide).y;
}
