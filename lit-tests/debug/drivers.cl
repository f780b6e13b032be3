// C++ with debug info runs on the drivers.
// RUN: %clang-cl -cl-std=clc++ -g -O0 %s -o %t.O0.bc
// RUN: %clang-cl -cl-std=clc++ -g -O2 %s -o %t.O2.bc
// RUN: %drivers %t.O0.bc test 'i32[1]=0' | FileCheck %s
// RUN: %drivers %t.O2.bc test 'i32[1]=0' | FileCheck %s

// CHECK: 42

namespace boxes {
template <typename T> struct Wrap { T value; };
template <int N, template <typename> class W, typename... Rest> struct Box : W<int> {
  int grid[2][N];
  Box *self;
  int get() { return self->value + grid[1][N - 1]; }
};
}
using namespace boxes;

kernel void test(global int *out) {
  Box<3, Wrap, char, float4> box;
  box.self = &box;
  box.value = 40;
  box.grid[1][2] = 2;
  *out = [&] { return box.get(); }();
}
