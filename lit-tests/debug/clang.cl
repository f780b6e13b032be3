// A kernel with debug info is valid, and its types, variables and inlining come back.
// RUN: %clang-cl -g -O0 %s -o %t.O0.bc
// RUN: %clang-cl -g -O2 %s -o %t.O2.bc
// RUN: %roundtrip %t.O0.bc | FileCheck %s --check-prefixes=CHECK,O0
// RUN: %roundtrip %t.O2.bc | FileCheck %s --check-prefixes=CHECK,O2
// RUN: %roundtrip %t.O0.bc --spirv-debug-info-version=nonsemantic-shader-100 | FileCheck %s --check-prefixes=CHECK,O0
// RUN: llvm-spirv-rs %t.O2.bc --spirv-debug-info-version=nonsemantic-shader-200 -o %t.spv
// RUN: %reverse %t.spv | FileCheck %s --check-prefixes=CHECK,O2
// RUN: llvm-spirv-rs %t.O2.bc --spirv-debug-info-version=legacy -o %t.spv
// RUN: %reverse %t.spv | FileCheck %s --check-prefixes=CHECK,O2

// CHECK: @table = {{.*}} !dbg
// CHECK: define spir_kernel void @test({{.*}} !dbg
// O0: #dbg_declare(ptr %
// O2: #dbg_value(ptr addrspace(1) %
// CHECK-DAG: !DIFile(filename: "clang.cl"
// CHECK-DAG: ![[NODE:[0-9]+]] = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", {{.*}}size: 192
// CHECK-DAG: !DIDerivedType(tag: DW_TAG_member, name: "values", {{.*}}size: 96, offset: 64
// CHECK-DAG: !DISubrange(count: 3)
// CHECK-DAG: !DIEnumerator(name: "Down", value: -1)
// CHECK-DAG: !DILocalVariable(name: "out", arg: 2,
// O2-DAG: inlinedAt:

struct Node {
  struct Node *next;
  int values[3];
};
enum Way { Up, Down = -1 };

constant int table[2] = {3, 5};

static int twice(int x) { return x + x; }

kernel void test(global int *in, global int *out) {
  enum Way way = Down;
  struct Node node = {&node, {in[0], in[1], in[2]}};
  *out = twice(node.next->values[in[3] & 1]) * way + table[in[4] & 1];
}
