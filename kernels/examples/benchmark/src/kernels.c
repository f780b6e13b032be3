// The same algorithms, in what OpenCL C and CUDA C share.
#ifdef __OPENCL_VERSION__
#define KERNEL(x, y) kernel __attribute__((reqd_work_group_size(x, y, 1))) void
#define GLOBAL global
#define SHARED local
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD(axis, number) get_local_id(number)
#define GROUP(axis, number) get_group_id(number)
#define INPUT(type) global const type *restrict
#else
#define KERNEL(x, y) extern "C" __global__ __launch_bounds__(x * y) void
#define GLOBAL
#define SHARED __shared__
#define SYNC() __syncthreads()
#define THREAD(axis, number) threadIdx.axis
#define GROUP(axis, number) blockIdx.axis
#define INPUT(type) const type *__restrict__
#endif

#define BLOCK 256
#define TILE 16
#define PATCH 4
#define WIDE (TILE * PATCH)

KERNEL(BLOCK, 1) saxpy(INPUT(float) x, GLOBAL float *y, unsigned n, float a) {
  unsigned i = GROUP(x, 0) * BLOCK + THREAD(x, 0);
  if (i < n) y[i] += a * x[i];
}

KERNEL(BLOCK, 1) sum(INPUT(unsigned) values, GLOBAL unsigned *sums, unsigned n) {
  SHARED unsigned partial[BLOCK];
  unsigned t = THREAD(x, 0), i = GROUP(x, 0) * BLOCK + t;
  partial[t] = i < n ? values[i] : 0;
  SYNC();
  for (unsigned stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    SYNC();
  }
  if (t == 0) sums[GROUP(x, 0)] = partial[0];
}

KERNEL(TILE, TILE) multiply(INPUT(float) a, INPUT(float) b, GLOBAL float *product, unsigned n) {
  SHARED float a_tile[TILE][TILE], b_tile[TILE][TILE];
  unsigned x = THREAD(x, 0), y = THREAD(y, 1), column = GROUP(x, 0) * TILE + x, row = GROUP(y, 1) * TILE + y;
  float sum = 0;
  for (unsigned start = 0; start < n; start += TILE) {
    a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    SYNC();
    for (unsigned k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
    SYNC();
  }
  if (row < n && column < n) product[row * n + column] = sum;
}

KERNEL(TILE, TILE) multiply_patches(INPUT(float) a, INPUT(float) b, GLOBAL float *product, unsigned n) {
  SHARED float a_tile[TILE][WIDE], b_tile[TILE][WIDE];
  unsigned x = THREAD(x, 0), y = THREAD(y, 1), left = GROUP(x, 0) * WIDE, top = GROUP(y, 1) * WIDE;
  float sums[PATCH][PATCH] = {0};
  for (unsigned start = 0; start < n; start += TILE) {
    for (unsigned i = 0; i < PATCH; i++) {
      unsigned row = y + i * TILE, column = x + i * TILE;
      a_tile[x][row] = top + row < n && start + x < n ? a[(top + row) * n + start + x] : 0;
      b_tile[y][column] = start + y < n && left + column < n ? b[(start + y) * n + left + column] : 0;
    }
    SYNC();
    for (unsigned k = 0; k < TILE; k++)
      for (unsigned i = 0; i < PATCH; i++)
        for (unsigned j = 0; j < PATCH; j++) sums[i][j] += a_tile[k][y * PATCH + i] * b_tile[k][x * PATCH + j];
    SYNC();
  }
  for (unsigned i = 0; i < PATCH; i++)
    for (unsigned j = 0; j < PATCH; j++) {
      unsigned row = top + y * PATCH + i, column = left + x * PATCH + j;
      if (row < n && column < n) product[row * n + column] = sums[i][j];
    }
}

// OpenCL C has a function called `step`.
KERNEL(TILE, TILE) stencil(INPUT(float) before, GLOBAL float *after, unsigned width, unsigned height) {
  unsigned x = GROUP(x, 0) * TILE + THREAD(x, 0), y = GROUP(y, 1) * TILE + THREAD(y, 1), i = y * width + x;
  if (x == 0 || y == 0 || x + 1 >= width || y + 1 >= height) return;
  after[i] = 0.5f * before[i] + 0.125f * (before[i - 1] + before[i + 1] + before[i - width] + before[i + width]);
}

// These two are only counted, and not timed.
#ifndef __OPENCL_VERSION__
KERNEL(BLOCK, 1) count(INPUT(unsigned char) bytes, unsigned *counts, unsigned n) {
  SHARED unsigned local[BLOCK];
  local[threadIdx.x] = 0;
  SYNC();
  for (unsigned i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK) atomicAdd(&local[bytes[i]], 1);
  SYNC();
  atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

KERNEL(BLOCK, 1) dot(INPUT(float) x, INPUT(float) y, float *total, unsigned n) {
  unsigned i = blockIdx.x * BLOCK + threadIdx.x;
  float sum = i < n ? x[i] * y[i] : 0;
  for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
#endif
