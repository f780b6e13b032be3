// Of several threads' stores to one byte, one wins, though an atomic operation makes the array one of words.
// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: %lavapipe %t.bc race --global 4 --local 4 'u8[1]' | FileCheck %s --match-full-lines
// CHECK: race.0: {{[1248]}}
kernel void race(global uchar *out) {
  local uint words[2];
  ((volatile local uchar *)words)[4] = 1 << get_local_id(0);
  atomic_inc(&words[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = ((local uchar *)words)[4];
}
