// Mesa would make a tree of 40 leaves of each access, so the array is padded to go to memory.
// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: %shader %t.bc | FileCheck %s --check-prefix=SHADER
// RUN: %drivers %t.bc count 'in:u32[32]=3,39' 'u32[2]' | FileCheck %s
// SHADER: OpTypeArray %uint %uint_65
// CHECK: count.1: 16 16
kernel void count(global uint *in, global uint *out) {
  uint counts[40] = {0};
#pragma unroll
  for (int i = 0; i < 32; i++) counts[in[i]]++;
  out[0] = counts[3], out[1] = counts[39];
}
