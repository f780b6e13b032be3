// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc
// RUN: %forward %t.bc | FileCheck %s
// RUN: %roundtrip %t.bc > %t.ll
// RUN: FileCheck %s --check-prefix=BACK < %t.ll
// RUN: %forward %t.ll | FileCheck %s

// CHECK: OpEntryPoint Kernel [[PLAIN:%[^ ]+]] "__launch_block_invoke_kernel"
// CHECK: OpEntryPoint Kernel [[SIZED:%[^ ]+]] "__launch_block_invoke_2_kernel"
void launch(global int *out, queue_t queue) {
  // CHECK: OpBuildNDRange %{{[^ ]+}} %ulong_64 %ulong_8 %ulong_1
  // BACK: call {{.*}} @_Z10ndrange_1Dmmm(ptr sret({{.*}}, i64 1, i64 64, i64 8)
  // CHECK: OpEnqueueKernel {{.*}} [[PLAIN]] %{{[^ ]+}} %uint_24 %uint_8{{$}}
  // BACK: call {{.*}} @__enqueue_kernel_basic(
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1, 64, 8), ^{ *out = 1; });

  clk_event_t done;
  size_t global_size[2] = {4, 4};
  // CHECK: OpBuildNDRange
  // BACK: call {{.*}} @_Z10ndrange_2DPKmS0_S0_(
  // CHECK: OpEnqueueKernel {{.*}} [[SIZED]] %{{[^ ]+}} %uint_16 %uint_8 %{{[^ ]+}} %{{[^ ]+$}}
  // BACK: call {{.*}} @__enqueue_kernel_events_varargs({{.*}}, i32 2, ptr %{{[^ ]+}})
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(global_size), 0, NULL, &done,
                 ^(local void *a, local void *b){}, 16u, 32u);
  // CHECK: OpReleaseEvent
  // BACK: call {{.*}} @_Z13release_event12ocl_clkevent(
  release_event(done);
  // CHECK: OpGetKernelWorkGroupSize
  // BACK: call {{.*}} @__get_kernel_work_group_size_impl(
  *out = get_kernel_work_group_size(^{});
}
