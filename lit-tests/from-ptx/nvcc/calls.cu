// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: .callprototype
// CHECK-DAG: .param .align 16 .b8
// CHECK-DAG: st.param.v2
#include "both.h"

#define CALLED __device__ __attribute__((noinline))

__device__ int inputs[] = {0, 1, 2, 3, 4, 5, 9, -200};

struct Odd { char bytes[3]; };
struct Mixed { char tag; double weight; short pair[2]; };
struct alignas(16) Wide { float lanes[4]; u64 tail; };
struct Empty {};

CALLED int8_t narrow(int8_t a, uint16_t b, bool c) { return c ? a - b : a; }
CALLED Odd rotate(Odd odd, Empty) { return {odd.bytes[1], odd.bytes[2], odd.bytes[0]}; }
CALLED Mixed scale(Mixed mixed, float by) { return {char(mixed.tag + 1), mixed.weight * by, {mixed.pair[1], -7}}; }
// The index makes it take its parameter's address.
CALLED Wide bump(Wide wide, int at) { return wide.lanes[at & 3] += wide.tail, wide; }
CALLED int2 swap(int2 pair) { return {pair.y, pair.x}; }

CALLED u32 odd_steps(u32 n);
CALLED u32 even_steps(u32 n) { return n < 2 ? n : odd_steps(n - 1) + 2 * even_steps(n - 2); }
CALLED u32 odd_steps(u32 n) { return n == 0 ? 1 : 3 * even_steps(n - 1) ^ n; }

CALLED i64 twice(i64 x) { return 2 * x; }
CALLED i64 square(i64 x) { return x * x; }
__device__ i64 (*operations[])(i64) = {twice, square};

struct Shape { __device__ virtual int area() = 0; };
struct Square : Shape { int side; __device__ int area() override { return side * side; } };
struct Line : Shape { __device__ int area() override { return 0; } };
CALLED int area(Shape &shape) { return shape.area(); }

CALLED int choose(int x) {
  switch (x) {
  case 0: return twice(x + 4);
  case 1: x += 10;
  case 2: return square(x);
  case 3: return odd_steps(x);
  case 4: break;
  case 5: return narrow(x, 1, true);
  case 6: case 7: case 9: x = even_steps(x - 4);
  }
  return -x;
}

TEST {
  EACH(x, inputs) {
    SHOW(narrow(x, 0xfff0 + x, x & 1));
    Odd odd = rotate({char(x), 2, -3}, {});
    SHOW(odd.bytes[0]), SHOW(odd.bytes[1]), SHOW(odd.bytes[2]);
    Mixed mixed = scale({char(x), 0.1, {5, short(x)}}, x);
    SHOW(mixed.tag), SHOW(mixed.weight), SHOW(mixed.pair[0]), SHOW(mixed.pair[1]);
    Wide before = {{1, 2, 3, 4}, 77}, after = bump(before, x);
    SHOW(before.lanes[x & 3]), SHOW(after.lanes[x & 3]), SHOW(after.tail);
    SHOW(swap({x, 8}).y), SHOW(even_steps(x & 7)), SHOW(operations[x & 1](x)), SHOW(choose(x));
    Square box;
    Line line;
    box.side = x;
    SHOW(area(x & 2 ? (Shape &)box : line));
  }
}
