// A warp's barrier orders memory within the warp alone.
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: llvm-dis %t.bc -o %t.ll && grep '^// CHECK' %s | sed 's|^//|;|' >> %t.ll
// RUN: %each-ptx %t.ll CHECK
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// CHECK-LABEL: .entry for_block(
// CHECK: {{fence.*cta|membar.cta}}
// CHECK: bar.warp.sync
// CHECK: {{fence.*cta|membar.cta}}
kernel void for_block(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group); }

// CHECK-LABEL: .entry for_warp(
// CHECK-NOT: {{fence|membar}}
// CHECK: bar.warp.sync
kernel void for_warp(void) { sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group); }
