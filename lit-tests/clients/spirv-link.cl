// Each half uses the pointer as another type, which must not show in the signature that they share.
// RUN: %clang-cl -O2 -DLIBRARY %s -o %t.library.bc && llvm-spirv-rs %t.library.bc -o %t.library.spv
// RUN: %clang-cl -O2 %s -o %t.kernel.bc && llvm-spirv-rs %t.kernel.bc -o %t.kernel.spv
// RUN: spirv-link --use-highest-version %t.library.spv %t.kernel.spv -o %t.spv && spirv-val %t.spv
// RUN: %intel %t.spv both --global 1 'x32[2]' | FileCheck %s
// RUN: %reverse %t.spv > %t.ll && %drivers %t.ll both --global 1 'x32[2]' | FileCheck %s
// CHECK: both.0: {{(0x)?}}3f800000 {{(0x)?0*}}2
#ifdef LIBRARY
void put_one(global void *out) { *(global float *)out = 1.0f; }
#else
void put_one(global void *out);

kernel void both(global int *out) {
  put_one(out);
  out[1] = 2;
}
#endif
