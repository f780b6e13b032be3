// CL2.0 keeps each order and scope. CL1.2 has names for neither, so fences supply them.
// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o %t.bc
// RUN: %forward %t.bc | FileCheck %s
// RUN: %roundtrip %t.bc --spirv-target-env=CL2.0 | FileCheck %s --check-prefix=NEW
// RUN: %roundtrip %t.bc --spirv-target-env=CL1.2 | FileCheck %s --check-prefix=OLD --implicit-check-not='  fence '

void order(generic atomic_uint *a, global long *old) {
  // CHECK: OpAtomicUMax %uint %{{[^ ]+}} %uint_2 %uint_772 %uint_9
  // NEW: call {{.*}}atomic_fetch_max_explicitPU3AS4VU7_Atomicjj{{.*}}, i32 9, i32 3, i32 1)
  // OLD: fence syncscope("workgroup") release
  // OLD-NEXT: call {{.*}} @_Z10atomic_maxPU3AS4Vjj(
  atomic_fetch_max_explicit(a, 9, memory_order_release, memory_scope_work_group);
  // CHECK: OpAtomicLoad %uint %{{[^ ]+}} %uint_0 %uint_770
  // NEW: call {{.*}}atomic_load_explicit{{.*}}, i32 2, i32 3)
  // OLD: call {{.*}} @_Z10atomic_addPU3AS4Vii({{.*}}, i32 0)
  // OLD-NEXT: fence acquire
  atomic_load_explicit(a, memory_order_acquire, memory_scope_all_svm_devices);
  // CHECK: OpAtomicCompareExchange %ulong %{{[^ ]+}} %uint_1 %uint_0 %uint_0 %ulong_2 %ulong_1
  // NEW: store i64 1, ptr
  // NEW: call {{.*}}atomic_compare_exchange_strong_explicit{{.*}}, i64 2, i32 0, i32 0, i32 2)
  // OLD: call {{.*}} @_Z12atom_cmpxchgPU3AS1Vlll({{.*}}, i64 1, i64 2)
  atom_cmpxchg(old, 1, 2);
  // CHECK: OpControlBarrier %uint_2 %uint_2 %uint_784
  // NEW: call {{.*}} @_Z18work_group_barrierj12memory_scope(i32 3, i32 1)
  // OLD: call {{.*}} @_Z7barrierj(i32 3)
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  // CHECK: OpMemoryBarrier %uint_1 %uint_2056
  // NEW: call {{.*}} @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 4, i32 4, i32 2)
  // OLD: call {{.*}} @_Z9mem_fencej(i32 4)
  // OLD-NEXT: fence acq_rel
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
}
