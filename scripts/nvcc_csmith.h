// Takes the place of Csmith's header, for nvcc and for the host. The program prints the final value of each variable.

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __CUDACC__
#define DEVICE __device__
#define main(...) program()
static DEVICE int program();
extern "C" __global__ void test() { program(); }
#else
#define DEVICE
#endif

#define STATIC static DEVICE
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include "safe_math.h"

static DEVICE __attribute__((noinline)) void transparent_crc(uint64_t value, const char *name, int) {
  printf("%s = %llx\n", name, (unsigned long long)value);
}

#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(...)
