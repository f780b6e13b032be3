// An error names its place in the source.
// RUN: %clang-cl -g %s -o %t.bc
// RUN: not llvm-spirv-rs %t.bc -o %t.spv 2>&1 | FileCheck %s

kernel void test(void) {
  // CHECK: source: {{.*}}error.cl:[[@LINE+1]]:3
  __asm__ volatile("nop");
}
