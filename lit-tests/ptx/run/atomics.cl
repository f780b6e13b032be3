// RUN: %clang-cl -cl-std=CL2.0 %s -o %t.bc
// RUN: %cuda-vs-opencl %t.bc contend --global 512 --local 128 'i32[10]' 'u64[1]' 'f32[2]' | FileCheck %s
// CHECK: contend.0: 512 -130816 511 -511 511 -1 0 512 512 4
// CHECK: contend.1: 2199023255552
// CHECK: contend.2: 256 511

kernel void contend(global int *ints, global atomic_ulong *wide, global atomic_float *floats) {
  int own = get_global_id(0);
  atomic_inc(ints);
  atomic_sub(ints + 1, own);
  atomic_max(ints + 2, own);
  atomic_min(ints + 3, -own);
  atomic_or(ints + 4, own);
  atomic_max((global uint *)ints + 5, (uint)-own);
  atomic_xor(ints + 6, own);
  global atomic_int *counter = (global atomic_int *)ints + 7;
  for (int seen = atomic_load(counter); !atomic_compare_exchange_weak(counter, &seen, seen + 1);) {}
  atomic_fetch_add_explicit(wide, 1ul << 32, memory_order_acq_rel, memory_scope_device);
  atomic_fetch_add(floats, 0.5f);
  atomic_fetch_max(floats + 1, (float)own);

  local int count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(ints + 8, count), atomic_inc(ints + 9);
}
