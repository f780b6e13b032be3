// spirv-val refuses the types of motion estimation, so it is not asked.
// RUN: %clang-cl -cl-std=CL2.0 -cl-no-stdinc -include opencl-c.h -fno-discard-value-names %s -o %t.bc
// RUN: %{translator} %t.bc --spirv-ext=+SPV_INTEL_device_side_avc_motion_estimation -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: %{translator} -r %t.spv -S -o - | FileCheck %s --check-prefix=BACK --implicit-check-not=__spirv_
// RUN: %{translator} -r %t.spv --spirv-target-env=SPV-IR -S -o - | FileCheck %s --check-prefix=FRIENDLY
// RUN: not %{translator} %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: --spirv-ext=+SPV_INTEL_device_side_avc_motion_estimation

#pragma OPENCL EXTENSION cl_intel_device_side_avc_motion_estimation : enable

intel_sub_group_avc_ime_result_t search(read_only image2d_t source, read_only image2d_t reference, sampler_t sampler,
                                        short2 offset, intel_sub_group_avc_ime_payload_t payload) {
  // CHECK: [[PLACED:%[^ ]+]] = OpSubgroupAvcImeSetSingleReferenceINTEL %{{[^ ]+}} %offset %uchar_1 %payload
  // FRIENDLY: @_Z45__spirv_SubgroupAvcImeSetSingleReferenceINTELDv2_shP26__spirv_AvcImePayloadINTEL(
  payload = intel_sub_group_avc_ime_set_single_reference(offset, 1, payload);

  // CHECK: [[COMMON:%[^ ]+]] = OpSubgroupAvcImeConvertToMcePayloadINTEL %{{[^ ]+}} [[PLACED]]
  // CHECK: [[SET:%[^ ]+]] = OpSubgroupAvcMceSetInterShapePenaltyINTEL %{{[^ ]+}} %ulong_7 [[COMMON]]
  // CHECK: [[OWN:%[^ ]+]] = OpSubgroupAvcMceConvertToImePayloadINTEL %{{[^ ]+}} [[SET]]
  // BACK: intel_sub_group_avc_mce_set_inter_shape_penaltym37ocl_intel_sub_group_avc_mce_payload_t(i64 7,
  payload = intel_sub_group_avc_ime_set_inter_shape_penalty(7, payload);

  // CHECK: [[SOURCE:%[^ ]+]] = OpVmeImageINTEL %{{[^ ]+}} %source %sampler
  // CHECK: [[REFERENCE:%[^ ]+]] = OpVmeImageINTEL %{{[^ ]+}} %reference %sampler
  // CHECK: OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL %{{[^ ]+}} [[SOURCE]] [[REFERENCE]] [[OWN]]
  // BACK: intel_sub_group_avc_ime_evaluate_with_single_reference{{.*}} %source, {{.*}} %reference, {{.*}} %sampler,
  return intel_sub_group_avc_ime_evaluate_with_single_reference(source, reference, sampler, payload);
}
