// RUN: %clang-cl -cl-std=CL3.0 -O2 -D__opencl_c_ext_fp32_global_atomic_add -Dcl_ext_float_atomics %s -o %t.bc
// DEFINE: %{launch} = count --global 512 --local 64 'u32[1]' 'u64[1]=4294967000' 'f32[1]' 'u64[8]'
// RUN: %lavapipe %t.bc %{launch} | FileCheck %s
// RUN: env DEVICE=+int64-atomics,+float-atomics %lavapipe %t.bc %{launch} | FileCheck %s
// CHECK:      count.0: 511
// CHECK-NEXT: count.1: 4294967512
// CHECK-NEXT: count.2: 256
// CHECK-NEXT: count.3: 274877906944 274877906944 274877906944 274877906944 274877906944

// RUN: %shader %t.bc | FileCheck %s --check-prefix=PLAIN --implicit-check-not=Int64Atomics --implicit-check-not=OpAtomicFAdd
// PLAIN: OpCapability VulkanMemoryModel
// RUN: %shader %t.bc --device=+int64-atomics,+float-atomics | FileCheck %s --check-prefix=NATIVE
// NATIVE: OpCapability Int64Atomics
// NATIVE: OpAtomicFAddEXT
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
kernel void count(global atomic_uint *largest, global atomic_ulong *total, global atomic_float *halves, global ulong *sums) {
  local ulong sum;
  if (get_local_id(0) == 0) sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_max_explicit(largest, get_global_id(0), memory_order_relaxed, memory_scope_device);
  atomic_fetch_add_explicit(total, 1UL, memory_order_acq_rel, memory_scope_device);
  atomic_fetch_add_explicit(halves, 0.5f, memory_order_relaxed, memory_scope_device);
  atom_add(&sum, 1UL << 32);
  barrier(CLK_LOCAL_MEM_FENCE);
  sums[get_group_id(0)] = sum;
}
