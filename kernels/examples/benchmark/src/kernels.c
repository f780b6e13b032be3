// The same algorithms, in what OpenCL C and CUDA C share.
#ifdef __OPENCL_VERSION__
#define KERNEL(x, y) kernel __attribute__((reqd_work_group_size(x, y, 1))) void
#define GLOBAL global
#define SHARED local
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD(axis, number) get_local_id(number)
#define GROUP(axis, number) get_group_id(number)
#else
#define KERNEL(x, y) extern "C" __global__ __launch_bounds__(x * y) void
#define GLOBAL
#define SHARED __shared__
#define SYNC() __syncthreads()
#define THREAD(axis, number) threadIdx.axis
#define GROUP(axis, number) blockIdx.axis
#endif

#define BLOCK 256
#define TILE 16

KERNEL(BLOCK, 1) sum(GLOBAL const unsigned *values, GLOBAL unsigned *sums, unsigned n) {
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

KERNEL(TILE, TILE) multiply(GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *product, unsigned n) {
  SHARED float a_tile[TILE][TILE], b_tile[TILE][TILE];
  unsigned x = THREAD(x, 0), y = THREAD(y, 1), column = GROUP(x, 0) * TILE + x, row = GROUP(y, 1) * TILE + y;
  float sum = 0;
  for (unsigned start = 0; start < n; start += TILE) {
    a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    SYNC();
    for (unsigned k = 0; k < TILE; k++) sum = fma(a_tile[y][k], b_tile[k][x], sum);
    SYNC();
  }
  if (row < n && column < n) product[row * n + column] = sum;
}
