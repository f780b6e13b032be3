// As much of CUDA's header as kernels.c uses, so that nvcc needs no other part of a toolkit.
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __device__ __attribute__((device))
#define __launch_bounds__(n) __attribute__((launch_bounds(n)))
struct __attribute__((device_builtin)) uint3 { unsigned x, y, z; };
extern "C" {
extern const __attribute__((device_builtin)) uint3 threadIdx, blockIdx;
extern __device__ __attribute__((device_builtin)) void __syncthreads();
}
#define fma __builtin_fmaf
