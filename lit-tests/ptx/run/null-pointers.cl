// A null pointer stays null in every cast, and no local object lies there.
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: %cuda %t.bc fixed 'i32[6]' + dynamic 'i32[2]' 'local[16]' | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc
// RUN: %cuda %t.bc fixed 'i32[6]' + dynamic 'i32[2]' 'local[16]' | FileCheck %s

typedef struct { int weight; local int *place; } Entry;

// CHECK: fixed.0: 1 0 1 0 1 5
kernel void fixed(global int *out) {
  local int first;
  first = 5;
  int *volatile in_global = out, *volatile in_local = &first;
  local int *volatile none = 0;
  Entry entries[2] = {{1, 0}, {2, 0}};
  int index = out[0];
  out[0] = to_local(in_global) == 0;
  out[1] = to_local(in_local) == 0;
  int *volatile widened = none;
  out[2] = widened == 0;
  out[3] = to_global(in_local) != 0;
  out[4] = entries[index].place == 0;
  out[5] = *in_local;
}

// CHECK: dynamic.0: 0 0
kernel void dynamic(global int *out, local int *scratch) {
  int *volatile widened = scratch;
  out[0] = scratch == 0;
  out[1] = widened == 0;
}
