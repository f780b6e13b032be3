// RUN: %clang-cl -O0 %s -o %t.bc
// RUN: %forward %t.bc | FileCheck %s
// CHECK-DAG: UserSemantic "table"
// CHECK-DAG: UserSemantic "unroll: 2, -3"
__attribute__((annotate("table"))) constant int table[2] = {1, 2};

kernel void annotated(global int *out) {
  __attribute__((annotate("unroll", 2, -3))) int index = out[0];
  out[1] = table[index];
}
