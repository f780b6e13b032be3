// OpenCL 2.0's atomics, with orderings and scopes, through generic pointers.
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.O0.bc
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.O2.bc
// DEFINE: %{launch} = contend --global 512 --local 64 'i32[4]' 'u32[8]'
// RUN: %drivers %t.O0.bc %{launch} | FileCheck %s --match-full-lines
// RUN: %drivers %t.O2.bc %{launch} | FileCheck %s --match-full-lines

kernel void contend(global atomic_int *shared, global uint *per_group) {
  int value = (int)get_global_id(0) - 100;
  atomic_fetch_add(&shared[0], value);
  atomic_fetch_min_explicit(&shared[1], value, memory_order_relaxed);
  atomic_fetch_or_explicit(&shared[2], 1 << (value & 7), memory_order_acq_rel, memory_scope_device);
  int seen = atomic_load_explicit(&shared[3], memory_order_acquire);
  while (!atomic_compare_exchange_strong(&shared[3], &seen, seen + 3))
    ;

  local atomic_uint total;
  if (get_local_id(0) == 0)
    atomic_store_explicit(&total, 1000, memory_order_release, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_sub_explicit(&total, (uint)get_group_id(0), memory_order_relaxed, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    per_group[get_group_id(0)] = atomic_exchange(&total, 0);
}

// CHECK: contend.0: 79616 -100 255 1536
// CHECK: contend.1: 1000 936 872 808 744 680 616 552
