// RUN: %clang-cl -cl-std=CL1.2 -O1 %s -o %t.bc
// RUN: %drivers %t.bc say 'i32[]=42' | FileCheck %s

kernel void say(global int *value) { printf("%d and %.1f and %v2d\n", *value, 1.5f, (int2)(*value, 7)); }

// CHECK: 42 and 1.5 and 42,7
