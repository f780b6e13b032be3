// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc
// RUN: %roundtrip %t.bc --spirv-ext=+SPV_KHR_subgroup_rotate --spirv-target-env=SPV-IR > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %forward %t.ll --spirv-ext=+SPV_KHR_subgroup_rotate,+SPV_KHR_fma | FileCheck %s --check-prefix=AGAIN
// RUN: %roundtrip %t.bc --spirv-ext=+all --spirv-target-env=SPV-IR | FileCheck %s

// Only the last operand is unsigned.
// CHECK: call {{.*}} @_Z32__spirv_GroupNonUniformRotateKHRifj(
// CHECK: call {{.*}} @_Z32__spirv_GroupNonUniformRotateKHRifij(
// AGAIN: OpGroupNonUniformRotateKHR
// AGAIN: OpFmaKHR
float turn(float x) { return fma(sub_group_rotate(x, -1), sub_group_clustered_rotate(x, 1, 4), x); }

// CHECK: call {{.*}} @_Z21__spirv_EnqueueKernelP13__spirv_Queuei9ndrange_tiPU3AS4P19__spirv_DeviceEventS5_U13block_pointerFvvEPU3AS4ciiPl({{.*}}, ptr @__launch_block_invoke_kernel,
// CHECK: call {{.*}} @__get_kernel_work_group_size_impl(
// AGAIN: OpEnqueueKernel
// AGAIN: OpGetKernelWorkGroupSize
uint launch(queue_t queue) {
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^(local void *scratch){}, 16u);
  return get_kernel_work_group_size(^{});
}
