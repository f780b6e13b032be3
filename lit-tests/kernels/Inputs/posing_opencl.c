// An OpenCL loader whose first device poses as another. All else goes to the real loader, which this is linked to.
//
// It plays the system's drivers, with the one that POSE_DRIVER names, and so stands aside if OCL_ICD_VENDORS is set.
// A variable named after a query holds its answer, or `none` if the device is not to know that query.
// The module that reaches the driver is written to POSE_MODULE.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

enum { INVALID_VALUE = -30, INVALID_WORK_GROUP_SIZE = -54, TEXT = 0 };

static const struct {
  const char *name;
  uint32_t query;
  // That of each number in the answer.
  size_t width;
} queries[] = {
    {"CL_PLATFORM_VERSION", 0x901, TEXT},
    {"CL_DEVICE_TYPE", 0x1000, 8},
    {"CL_DEVICE_MAX_WORK_GROUP_SIZE", 0x1004, 8},
    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, 8},
    {"CL_DEVICE_ADDRESS_BITS", 0x100d, 4},
    {"CL_DEVICE_SINGLE_FP_CONFIG", 0x101b, 8},
    {"CL_DEVICE_NAME", 0x102b, TEXT},
    {"CL_DEVICE_VERSION", 0x102f, TEXT},
    {"CL_DEVICE_EXTENSIONS", 0x1030, TEXT},
    {"CL_DEVICE_DOUBLE_FP_CONFIG", 0x1032, 8},
    {"CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", 0x104d, 8},
    {"CL_DEVICE_IL_VERSION", 0x105b, TEXT},
    {"CL_DEVICE_MAX_NUM_SUB_GROUPS", 0x105c, 4},
    {"CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", 0x1063, 8},
    {"CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", 0x1064, 8},
    {"CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", 0x1068, 4},
    {"CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", 0x1069, 4},
    {"CL_KERNEL_WORK_GROUP_SIZE", 0x11b0, 8},
    {"CL_DEVICE_SUB_GROUP_SIZES_INTEL", 0x4108, 8},
};

static int is_posing;

__attribute__((constructor)) static void start(void) {
  is_posing = !getenv("OCL_ICD_VENDORS");
  char vendors[4096];
  snprintf(vendors, sizeof vendors, "%s/%s/etc/OpenCL/vendors", getenv("LLVM_SPIRV_TOOLS"), getenv("POSE_DRIVER"));
  if (is_posing) setenv("OCL_ICD_VENDORS", vendors, 1);
}

// Says whether there is a posed answer, and gives it with its status.
static int pose(uint32_t query, size_t room, void *answer, size_t *size, int *status) {
  for (size_t row = 0; is_posing && row < sizeof queries / sizeof *queries; row++) {
    char *text = getenv(queries[row].name), numbers[64], *bytes = text;
    if (queries[row].query != query || !text) continue;
    *status = INVALID_VALUE;
    if (!strcmp(text, "none")) return 1;
    size_t length = strlen(text) + 1, width = queries[row].width;
    if (width != TEXT)
      for (bytes = numbers, length = 0; *text; length += width) {
        uint64_t number = strtoull(text, &text, 0);
        memcpy(numbers + length, &number, width);
      }
    if (answer && room < length) return 1;
    if (answer) memcpy(answer, bytes, length);
    if (size) *size = length;
    *status = 0;
    return 1;
  }
  return 0;
}

int clGetPlatformInfo(void *platform, uint32_t query, size_t room, void *answer, size_t *size) {
  int status;
  if (pose(query, room, answer, size, &status)) return status;
  return REAL(clGetPlatformInfo)(platform, query, room, answer, size);
}

int clGetDeviceInfo(void *device, uint32_t query, size_t room, void *answer, size_t *size) {
  static void *first;
  int status;
  if (!first) first = device;
  if (device == first && pose(query, room, answer, size, &status)) return status;
  return REAL(clGetDeviceInfo)(device, query, room, answer, size);
}

int clGetKernelWorkGroupInfo(void *kernel, void *device, uint32_t query, size_t room, void *answer, size_t *size) {
  int status;
  if (pose(query, room, answer, size, &status)) return status;
  return REAL(clGetKernelWorkGroupInfo)(kernel, device, query, room, answer, size);
}

int clEnqueueNDRangeKernel(void *queue, void *kernel, uint32_t axes, const size_t *offset, const size_t *global,
                           const size_t *block, uint32_t count, void *waits, void *event) {
  const char *most = getenv("CL_KERNEL_WORK_GROUP_SIZE");
  if (is_posing && most && block[0] * block[1] * block[2] > strtoull(most, NULL, 0)) return INVALID_WORK_GROUP_SIZE;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, global, block, count, waits, event);
}

void *clCreateProgramWithIL(void *context, const void *module, size_t size, int *status) {
  const char *path = getenv("POSE_MODULE");
  FILE *file = path ? fopen(path, "wb") : NULL;
  if (file) fwrite(module, 1, size, file), fclose(file);
  fprintf(stderr, "the driver reads a module\n");
  return REAL(clCreateProgramWithIL)(context, module, size, status);
}

int clBuildProgram(void *program, uint32_t count, void *devices, const char *options, void *notify, void *data) {
  fprintf(stderr, "the driver builds with [%s]\n", options);
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}
