// docs/cuda.md takes this file to a run on Vulkan and on OpenCL.
#include <cuda_fp16.h>

// The product is rounded to a half, by inline PTX in NVIDIA's header.
extern "C" __global__ void saxpy(float a, const float *x, float *y) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += __half2float(__hmul(__float2half(a), __float2half(x[i])));
}
