// Makes a Csmith program a kernel, in OpenCL C or in C for nvptx64. Each global is mixed into a word of the output.

#include <float.h>
#include <limits.h>
#include <stdint.h>

#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
// The header's floating-point helpers go unused, but must compile.
#define fabs(x) (x)
#define fabsf(x) (x)
#define ldexp(x, n) (x)
#define ldexpf(x, n) (x)
#include "safe_math.h"

#ifdef __OPENCL_C_VERSION__
#define KERNEL __kernel
#define GLOBAL __global
#else
#define KERNEL __attribute__((nvptx_kernel))
#define GLOBAL
#endif

#define main(...) program(GLOBAL uint64_t *out, unsigned mixed)
#define transparent_crc(value, name, verbose) (out[mixed % 32] = out[mixed % 32] * 1000000007 + (value), mixed++)
#define printf(...)
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(...)

static int main();

// Only the first launch runs: the program is free of undefined behaviour only from its initial state.
KERNEL void test(GLOBAL const uint8_t *in, GLOBAL uint64_t *out) {
  static GLOBAL int launches = 0;
  if (launches++ == 0)
    program(out, 0);
}
