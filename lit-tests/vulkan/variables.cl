// Variables keep their values between launches, and initialisers hold addresses of variables and of constants.
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: %lavapipe %t.bc step u32=0 'i32[2]' + step u32=1 'i32[2]' + step u32=0 'i32[2]' | FileCheck %s
// CHECK:      step.1: 11 98
// CHECK-NEXT: step.1: 21 100
// CHECK-NEXT: step.1: 12 98
// RUN: %shader %t.bc | FileCheck %s --check-prefix=SHADER
// SHADER: ProgramScopeVariablePointerPushConstant
// SHADER: ProgramScopeVariablePointerRelocation
global int counters[2] = {10, 20};
global int *global chosen[2] = {&counters[0], &counters[1]};
constant char *constant names[2] = {"ab", "cd"};
kernel void step(uint index, global int *out) {
  out[0] = ++*chosen[index];
  out[1] = names[index][1];
}
