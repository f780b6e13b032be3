// Tensor-core operations against plain loops. The numbers are small, so every result is exact. Each kernel counts the
// elements that are right.
// DEFINE: %{warp} = --global 32 --local 32 'u32[1]'
// DEFINE: %{launches} = halves %{warp} + wide %{warp} + bytes %{warp} + doubles %{warp} + explicit_layout %{warp} + squares %{warp}
// RUN: %clang-cuda %s -O2 -o %t.bc
// RUN: %spirv-drivers %t.bc %{launches} | FileCheck %s
// RUN: %nvcc %s -o %t.ptx
// RUN: %spirv-drivers %t.ptx %{launches} | FileCheck %s
// RUN: %run-ptx %t.ptx %{launches} | FileCheck %s
#include <mma.h>

using namespace nvcuda::wmma;

__device__ int left(int row, int k) { return (row * 7 + k * 3) % 11 - 5; }
__device__ int right(int k, int column) { return (k * 5 + column * k + column) % 9 - 4; }
__device__ int addend(int row, int column) { return row - 2 * column; }

__device__ int expected(int row, int column, int depth) {
  int sum = addend(row, column);
  for (int k = 0; k < depth; k++) sum += left(row, k) * right(k, column);
  return sum;
}

constexpr int STRIDE = 48;

template <class Layout> __device__ int at(int row, int column) {
  return std::is_same<Layout, row_major>::value ? row * STRIDE + column : column * STRIDE + row;
}

template <int M, int N, int K, class Factor, class Sum, class LayoutA, class LayoutB, class LayoutC>
__device__ void product(unsigned *count) {
  __shared__ __align__(32) Factor a[M * K < 64 ? 8 * STRIDE : 32 * STRIDE], b[M * K < 64 ? 8 * STRIDE : 32 * STRIDE];
  __shared__ __align__(32) Sum c[M * K < 64 ? 8 * STRIDE : 32 * STRIDE];
  for (int i = threadIdx.x; i < M * K; i += 32) a[at<LayoutA>(i / K, i % K)] = left(i / K, i % K);
  for (int i = threadIdx.x; i < K * N; i += 32) b[at<LayoutB>(i / N, i % N)] = right(i / N, i % N);
  for (int i = threadIdx.x; i < M * N; i += 32) c[at<LayoutC>(i / N, i % N)] = addend(i / N, i % N);
  __syncwarp();
  fragment<matrix_a, M, N, K, Factor, LayoutA> x;
  fragment<matrix_b, M, N, K, Factor, LayoutB> y;
  fragment<accumulator, M, N, K, Sum> z;
  auto layout = std::is_same<LayoutC, row_major>::value ? mem_row_major : mem_col_major;
  load_matrix_sync(x, a, STRIDE), load_matrix_sync(y, b, STRIDE), load_matrix_sync(z, c, STRIDE, layout);
  mma_sync(z, x, y, z);
  store_matrix_sync(c, z, STRIDE, layout);
  __syncwarp();
  for (int i = threadIdx.x; i < M * N; i += 32) atomicAdd(count, float(c[at<LayoutC>(i / N, i % N)]) == expected(i / N, i % N, K));
}

// CHECK: halves.0: 256
extern "C" __global__ void halves(unsigned *count) { product<16, 16, 16, half, half, col_major, row_major, col_major>(count); }
// CHECK: wide.0: 256
extern "C" __global__ void wide(unsigned *count) { product<8, 32, 16, __nv_bfloat16, float, row_major, col_major, row_major>(count); }
// CHECK: bytes.0: 256
extern "C" __global__ void bytes(unsigned *count) { product<32, 8, 16, signed char, int, col_major, col_major, row_major>(count); }
// CHECK: doubles.0: 64
extern "C" __global__ void doubles(unsigned *count) { product<8, 8, 4, double, double, row_major, row_major, col_major>(count); }

// The places of the elements are those of the PTX manual's figures for m16n8k8.
// CHECK: explicit_layout.0: 128
extern "C" __global__ void explicit_layout(unsigned *count) {
  int group = threadIdx.x / 4, thread = threadIdx.x % 4;
  auto a = [&](int i) { return __float_as_uint(left(group + 8 * (i & 1), thread + 4 * (i >> 1))); };
  auto b = [&](int i) { return __float_as_uint(right(thread + 4 * i, group)); };
  float d[4];
  for (int i = 0; i < 4; i++) d[i] = addend(group + 8 * (i >> 1), 2 * thread + (i & 1));
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a(0)), "r"(a(1)), "r"(a(2)), "r"(a(3)), "r"(b(0)), "r"(b(1)));
  for (int i = 0; i < 4; i++) atomicAdd(count, d[i] == expected(group + 8 * (i >> 1), 2 * thread + (i & 1), 8));
}

// The rows of the two squares are given in reverse.
// CHECK: squares.0: 160
extern "C" __global__ void squares(unsigned *count) {
  __shared__ __align__(16) unsigned short rows[16][8];
  for (int i = threadIdx.x; i < 128; i += 32) rows[i / 8][i % 8] = i;
  __syncwarp();
  unsigned address = __cvta_generic_to_shared(rows[15 - threadIdx.x % 16]), plain[2], turned[2], moved;
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];" : "=r"(plain[0]), "=r"(plain[1]) : "r"(address));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];" : "=r"(turned[0]), "=r"(turned[1]) : "r"(address));
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(plain[1]));
  unsigned row = threadIdx.x / 4, column = threadIdx.x % 4 * 2;
  for (unsigned square = 0; square < 2; square++) {
    auto element = [&](unsigned row, unsigned column) { return (15 - 8 * square - row) * 8 + column; };
    atomicAdd(count, plain[square] == (element(row, column) | element(row, column + 1) << 16));
    atomicAdd(count, turned[square] == (element(column, row) | element(column + 1, row) << 16));
  }
  atomicAdd(count, moved == turned[1]);
}
