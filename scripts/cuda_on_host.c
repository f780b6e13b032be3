// A stand-in for the CUDA driver, which runs what cuda_on_host.py has made of NVVM IR on the host's threads.
// It checks the meaning of our text. It knows nothing of PTX, and its memory is more ordered than a GPU's.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint32_t u32;
typedef uint64_t u64;

enum { WARP = 32, MOST_THREADS = 1024, INVALID_VALUE = 1, INVALID_IMAGE = 200, NOT_FOUND = 500 };

// Blocks run one after another, so a module's shared variables can be its global ones.
_Alignas(128) char dynamic_shared[48 << 10];

static u32 grid[3], block[3], block_id[3], thread_count;
static void (*kernel)(void **);
static void **parameters;
static pthread_barrier_t block_barrier;

static _Thread_local u32 thread_index;
static _Thread_local char *stack_top;

static void *run_thread(void *index) {
  thread_index = (uintptr_t)index;
  stack_top = __builtin_frame_address(0);
  kernel(parameters);
  return NULL;
}

// The driver.

#define NOTHING_TO_DO(name) \
  int name(void) { return 0; }
NOTHING_TO_DO(cuInit)
NOTHING_TO_DO(cuDeviceGet)
NOTHING_TO_DO(cuDevicePrimaryCtxRetain)
NOTHING_TO_DO(cuDevicePrimaryCtxRelease_v2)
NOTHING_TO_DO(cuFuncSetAttribute)
NOTHING_TO_DO(cuCtxSetCurrent)
NOTHING_TO_DO(cuCtxSetLimit)
NOTHING_TO_DO(cuCtxSynchronize)

int cuDriverGetVersion(int *version) { return *version = 12090, 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGetName(char *name, int size) { return snprintf(name, size, "The host"), 0; }
int cuDeviceGetAttribute(int *value, int attribute) { return *value = attribute == 75 ? 7 : 5, 0; }
int cuMemAlloc_v2(void **address, size_t size) { return posix_memalign(address, 256, size); }
int cuMemFree_v2(void *address) { return free(address), 0; }
int cuModuleUnload(void *module) { return dlclose(module); }
int cuMemcpyHtoD_v2(void *to, void *from, size_t size) { return memcpy(to, from, size), 0; }
int cuMemcpyDtoH_v2(void *to, void *from, size_t size) { return memcpy(to, from, size), 0; }

// The image is the path of a shared library. The values are the error log and its size.
int cuModuleLoadDataEx(void **module, const char *image, u32 count, int *options, void **values) {
  if (count != 2 || options[0] != 5 || options[1] != 6) return INVALID_VALUE;
  if ((*module = dlopen(image, RTLD_NOW))) return 0;
  snprintf(values[0], (size_t)values[1], "%s", dlerror());
  return INVALID_IMAGE;
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
  char launcher[4096];
  snprintf(launcher, sizeof launcher, "launch.%s", name);
  return (*function = dlsym(module, launcher)) ? 0 : NOT_FOUND;
}

int cuLaunchKernel(void *function, u32 gx, u32 gy, u32 gz, u32 bx, u32 by, u32 bz, u32 shared,
                   void *stream, void **all) {
  grid[0] = gx, grid[1] = gy, grid[2] = gz, block[0] = bx, block[1] = by, block[2] = bz;
  thread_count = bx * by * bz, kernel = function, parameters = all;
  if (!thread_count || thread_count > MOST_THREADS || shared > sizeof dynamic_shared || stream) return INVALID_VALUE;
  pthread_barrier_init(&block_barrier, NULL, thread_count);
  for (u64 at = 0; at < (u64)gx * gy * gz; at++) {
    pthread_t threads[MOST_THREADS];
    block_id[0] = at % gx, block_id[1] = at / gx % gy, block_id[2] = at / gx / gy;
    for (uintptr_t index = 0; index < thread_count; index++)
      if (pthread_create(&threads[index], NULL, run_thread, (void *)index)) abort();
    for (u32 index = 0; index < thread_count; index++) pthread_join(threads[index], NULL);
  }
  return pthread_barrier_destroy(&block_barrier);
}

// Registers.

#define LANE (thread_index % WARP)
#define REGISTER(name, value) \
  u32 nvvm_read_ptx_sreg_##name(void) { return value; }
#define REGISTERS(name, at_x, at_y, at_z) REGISTER(name##_x, at_x) REGISTER(name##_y, at_y) REGISTER(name##_z, at_z)
REGISTERS(tid, thread_index % block[0], thread_index / block[0] % block[1], thread_index / block[0] / block[1])
REGISTERS(ntid, block[0], block[1], block[2])
REGISTERS(ctaid, block_id[0], block_id[1], block_id[2])
REGISTERS(nctaid, grid[0], grid[1], grid[2])
REGISTER(laneid, LANE)
REGISTER(warpsize, WARP)
REGISTER(lanemask_eq, 1u << LANE)
REGISTER(lanemask_lt, (1u << LANE) - 1)
REGISTER(lanemask_le, (2u << LANE) - 1)
REGISTER(lanemask_ge, -(1u << LANE))
REGISTER(lanemask_gt, -(2u << LANE))

// Warps. Lanes that take different branches may meet under different masks.

static pthread_mutex_t warp_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  pthread_cond_t released;
  u32 waiting, offered[WARP], received[WARP][WARP];
} warps[MOST_THREADS / WARP];

// Waits for the members, and gives the value of each.
static u32 *meet(u32 members, u32 value) {
  typeof(*warps) *warp = &warps[thread_index / WARP];
  if (!(members >> LANE & 1)) abort();
  pthread_mutex_lock(&warp_lock);
  warp->offered[LANE] = value;
  warp->waiting |= 1u << LANE;
  if ((warp->waiting & members) == members) {
    for (u32 lane = 0; lane < WARP; lane++)
      if (members >> lane & 1) memcpy(warp->received[lane], warp->offered, sizeof warp->offered);
    warp->waiting &= ~members;
    pthread_cond_broadcast(&warp->released);
  }
  while (warp->waiting >> LANE & 1) pthread_cond_wait(&warp->released, &warp_lock);
  pthread_mutex_unlock(&warp_lock);
  return warp->received[LANE];
}

// Right only where the warp has not diverged.
u32 ptx_activemask_b32(void) {
  u32 rest = thread_count - thread_index / WARP * WARP;
  return rest < WARP ? (1u << rest) - 1 : ~0u;
}

u32 nvvm_vote_ballot_sync(u32 members, u32 truth) {
  u32 *votes = meet(members, truth & 1), ballot = 0;
  for (u32 lane = 0; lane < WARP; lane++) ballot |= votes[lane] << lane;
  return ballot & members;
}

// Only for segments of a whole warp.
u32 nvvm_shfl_sync_idx_i32(u32 members, u32 value, u32 lane) { return meet(members, value)[lane % WARP]; }
u32 nvvm_shfl_sync_bfly_i32(u32 members, u32 value, u32 bits) { return meet(members, value)[(LANE ^ bits) % WARP]; }
void nvvm_bar_warp_sync(u32 members) { meet(members, 0); }
void nvvm_barrier_cta_sync_aligned_all(void) { pthread_barrier_wait(&block_barrier); }

u32 ptx_bar_red_or_pred(u32 barrier, u32 truth) {
  static u32 votes[MOST_THREADS];
  u32 any = 0;
  votes[thread_index] = truth & 1;
  pthread_barrier_wait(&block_barrier);
  for (u32 index = 0; index < thread_count; index++) any |= votes[index];
  pthread_barrier_wait(&block_barrier);
  return any;
}

// Memory.

int nvvm_isspacep_local(char *address) { return address > (char *)__builtin_frame_address(0) && address < stack_top; }
void ptx_fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

#define UPDATE(name, T, result)                                                                       \
  T ptx_atom_##name(T *address, T a, T b) {                                                           \
    T old, new;                                                                                       \
    __atomic_load(address, &old, __ATOMIC_SEQ_CST);                                                   \
    do new = result;                                                                                  \
    while (!__atomic_compare_exchange(address, &old, &new, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));   \
    return old;                                                                                       \
  }
#define ATOMICS(bits, U, S, F)                                                                        \
  U ptx_ld_b##bits(U *address) { return __atomic_load_n(address, __ATOMIC_SEQ_CST); }                 \
  void ptx_st_b##bits(U *address, U value) { __atomic_store_n(address, value, __ATOMIC_SEQ_CST); }    \
  UPDATE(exch_b##bits, U, a) UPDATE(cas_b##bits, U, old == a ? b : old)                               \
  UPDATE(add_u##bits, U, old + a) UPDATE(add_f##bits, F, old + a)                                     \
  UPDATE(and_b##bits, U, old & a) UPDATE(or_b##bits, U, old | a) UPDATE(xor_b##bits, U, old ^ a)      \
  UPDATE(min_u##bits, U, old < a ? old : a) UPDATE(max_u##bits, U, old > a ? old : a)                 \
  UPDATE(min_s##bits, S, old < a ? old : a) UPDATE(max_s##bits, S, old > a ? old : a)
ATOMICS(32, u32, int32_t, float)
ATOMICS(64, u64, int64_t, double)

// What libdevice has and the C library lacks. cuda_on_host.py sends the rest to the C library.

#define MATHS(name, result)                   \
  double nv_##name(double x) { return result; } \
  float nv_##name##f(float x) { return nv_##name(x); }
MATHS(rsqrt, 1 / sqrt(x))
MATHS(sinpi, sin(M_PI * x))
MATHS(cospi, cos(M_PI * x))
