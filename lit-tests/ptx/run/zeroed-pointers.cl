// A `local` pointer in zeroed memory is null too, though no constant in the module says so.
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: %cuda %t.bc zeroed 'i32[1]' 'u64[1]' | FileCheck %s

// CHECK: zeroed.0: 1
kernel void zeroed(global int *out, global ulong *zeros) {
  int *volatile widened = *(local int *global *)zeros;
  out[0] = widened == 0;
}
