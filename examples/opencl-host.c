// Launches the kernel of saxpy.cl or saxpy.cu on an OpenCL driver that takes SPIR-V.
//
//   llvm-spirv-rs examples/saxpy.ll -o saxpy.spv
//   cc examples/opencl-host.c -lOpenCL -o opencl-host && ./opencl-host saxpy.spv
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))
#define CHECK(call) REQUIRE((call) == CL_SUCCESS)

enum { ELEMENTS = 8, BLOCK = 4 };

static cl_program build(cl_context context, const char *path) {
  FILE *file = fopen(path, "rb");
  REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
  size_t bytes = ftell(file);
  void *module = malloc(bytes);
  rewind(file);
  REQUIRE(module && fread(module, bytes, 1, file) == 1);
  fclose(file);

  cl_program program = clCreateProgramWithIL(context, module, bytes, NULL);
  REQUIRE(program);
  CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  free(module);
  return program;
}

static cl_mem upload(cl_context context, float values[ELEMENTS]) {
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, ELEMENTS * sizeof(float), values, NULL);
  REQUIRE(buffer);
  return buffer;
}

// OpenCL's objects last until the process ends.
int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  cl_platform_id platform;
  cl_device_id device;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  REQUIRE(context);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_kernel kernel = clCreateKernel(build(context, argv[1]), "saxpy", NULL);
  REQUIRE(queue && kernel);

  float a = 2, x[ELEMENTS], y[ELEMENTS];
  for (int i = 0; i < ELEMENTS; i++) x[i] = i, y[i] = 100;
  cl_mem x_buffer = upload(context, x), y_buffer = upload(context, y);
  CHECK(clSetKernelArg(kernel, 0, sizeof a, &a));
  CHECK(clSetKernelArg(kernel, 1, sizeof x_buffer, &x_buffer));
  CHECK(clSetKernelArg(kernel, 2, sizeof y_buffer, &y_buffer));

  // OpenCL counts the grid in threads, where CUDA counts it in blocks.
  size_t threads = ELEMENTS, block = BLOCK;
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &block, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, y_buffer, CL_TRUE, 0, sizeof y, y, 0, NULL, NULL));
  for (int i = 0; i < ELEMENTS; i++) printf("%g%c", y[i], i + 1 < ELEMENTS ? ' ' : '\n');
}
