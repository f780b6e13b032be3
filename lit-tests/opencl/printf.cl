// RUN: %clang-cl -cl-std=CL1.2 -O1 %s -o %t.bc
// RUN: llvm-spirv-rs %t.bc -o %t.spv
// RUN: %intel %t.spv say 'in:i32[]=42' | FileCheck %s
// RUN: %roundtrip %t.bc | FileCheck %s --check-prefix=BACK

kernel void say(global int *value) { printf("%d and %.1f and %v2d\n", *value, 1.5f, (int2)(*value, 7)); }

// CHECK: 42 and 1.5 and 42,7
// BACK: call {{.*}} i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) {{.*}}, i32 %{{.*}}, double 1.5{{.*}}, <2 x i32>
