// RUN: %nvcc-vs-host %s 2 64 | FileCheck %s
// CHECK-DAG: atom.global.inc.u32
// CHECK-DAG: atom.shared.
// CHECK-DAG: atom.cas.b64
// CHECK-DAG: .add.f64
// CHECK-DAG: .cas.b16
// CHECK-DAG: atom.global.sys.
// CHECK-DAG: {{membar.gl|fence.sc.gpu}}
#include "both.h"

#ifndef __CUDACC__
#include <mutex>

std::mutex lock;
template <class T, class Compute> T update(T *place, Compute compute) {
  std::lock_guard guard(lock);
  T old = *place;
  *place = compute(old);
  return old;
}
#endif

#define UPDATE(intrinsic, place, operand, value) \
  EITHER(intrinsic(&place, operand), update(&place, [b = operand](auto a) { return value; }))
#define SWAP(place, expected, new) \
  EITHER(atomicCAS(&place, expected, new), update(&place, [&](auto a) { return a == expected ? new : a; }))

struct Cells {
  u32 sum, up, down, mask, most, parity;
  i32 least;
  u64 wide, product;
  i64 greatest;
  float single;
  double real;
  uint16_t halves[2];
};

__device__ Cells global = {0, 0, 0, 0xffffffff, 0, 0, 0, 0, 1, -1};
__device__ u32 finished;

// The results do not depend on the order of the threads.
__device__ void contend(Cells &cells, u32 x) {
  UPDATE(atomicAdd, cells.sum, x, a + b), UPDATE(atomicSub, cells.sum, 3u, a - b);
  UPDATE(atomicInc, cells.up, 10u, a >= b ? 0 : a + 1), UPDATE(atomicDec, cells.down, 10u, a == 0 || a > b ? b : a - 1);
  UPDATE(atomicAnd, cells.mask, ~(1u << x % 19), a & b), UPDATE(atomicXor, cells.parity, x * x * x, a ^ b);
  UPDATE(atomicMax, cells.most, x << 25, std::max(a, b)), UPDATE(atomicMin, cells.least, i32(x << 26), std::min(a, b));
  UPDATE(atomicOr, cells.wide, 1ull << x % 61, a | b), UPDATE(atomicMax, cells.greatest, i64(u64(x) << 58), std::max(a, b));
  UPDATE(atomicAdd, cells.single, x * 0.5f, a + b), UPDATE(atomicAdd, cells.real, x * 0x1p-30 + 1, a + b);
  for (u64 seen = 0, old; (old = SWAP(cells.product, seen, seen * (2 * x + 1))) != seen;) seen = old;
  for (uint16_t seen = 0, old; (old = SWAP(cells.halves[x & 1], seen, uint16_t(seen + 999))) != seen;) seen = old;
}

__device__ void show_all(const volatile Cells &cells) {
  SHOW(cells.sum), SHOW(cells.up), SHOW(cells.down), SHOW(cells.mask), SHOW(cells.most), SHOW(cells.parity);
  SHOW(cells.least), SHOW(cells.wide), SHOW(cells.product), SHOW(cells.greatest), SHOW(cells.single), SHOW(cells.real);
  SHOW(cells.halves[0]), SHOW(cells.halves[1]);
}

TEST {
  __shared__ Cells shared;
  u32 x = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) shared = {5, 20, 20, 0xffffffff, 0, 0, 0, 0, 1, -1};
  __syncthreads();
  contend(global, x), contend(shared, x);
  EITHER(__threadfence(), void());
  __syncthreads();
  if (threadIdx.x != 0) return;
  show_all(shared);
  SHOW(UPDATE(atomicExch, shared.single, 1.5f, b)), SHOW(UPDATE(atomicAdd_block, shared.single, 1.0f, a + b));
  // The stand-in and the host both run the blocks in order.
  if (UPDATE(atomicAdd_system, finished, 1u, a + b) == gridDim.x - 1) show_all(global);
}
