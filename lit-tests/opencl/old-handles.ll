; Older IR has pointers for images and events, and integers for samplers. They regain their types through
; variables and calls, and the kernel's metadata gives the access that the mangled names lack.
; RUN: %forward %s | FileCheck %s --implicit-check-not='Import{{$}}'

target datalayout = "e-p:32:32-i64:64"
target triple = "spir"

; CHECK-DAG: [[READ:%[^ ]+]] = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
; CHECK-DAG: [[WRITE:%[^ ]+]] = OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
; CHECK-DAG: [[SAMPLER:%[^ ]+]] = OpTypeSampler
; CHECK-DAG: OpConstantSampler [[SAMPLER]] Clamp 0 Nearest
; CHECK-DAG: OpConstantSampler [[SAMPLER]] ClampToEdge 1 Linear
; CHECK-DAG: OpTypeFunction %void [[READ]] [[WRITE]] [[SAMPLER]]
; CHECK-DAG: OpTypeEvent
; CHECK-DAG: OpImageSampleExplicitLod
; CHECK-DAG: OpImageWrite
; CHECK-DAG: OpGroupAsyncCopy
; CHECK-DAG: OpGroupWaitEvents

@smooth = internal addrspace(2) constant i32 35

declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)
declare spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1), <2 x i32>, <4 x float>)
declare spir_func <2 x i32> @_Z13get_image_dim11ocl_image2d(ptr addrspace(1))
declare spir_func ptr @_Z21async_work_group_copyPU3AS1iPKU3AS3ij9ocl_event(ptr addrspace(1), ptr addrspace(3), i32, ptr)
declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)

define internal spir_func <4 x float> @fetch(ptr addrspace(1) nocapture %image, i32 %sampler) {
  %variable = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %variable
  %loaded = load ptr addrspace(1), ptr %variable
  %at = call spir_func <2 x i32> @_Z13get_image_dim11ocl_image2d(ptr addrspace(1) %loaded)
  %texel = call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %loaded, i32 %sampler, <2 x i32> %at)
  ret <4 x float> %texel
}

define spir_kernel void @copy(ptr addrspace(1) %from, ptr addrspace(1) %to, i32 %sampler) !kernel_arg_access_qual !0 !kernel_arg_type !1 {
  %bits = load i32, ptr addrspace(2) @smooth
  %first = call spir_func <4 x float> @fetch(ptr addrspace(1) nocapture %from, i32 20)
  %second = call spir_func <4 x float> @fetch(ptr addrspace(1) %from, i32 %bits)
  %third = call spir_func <4 x float> @fetch(ptr addrspace(1) %from, i32 %sampler)
  %at = call spir_func <2 x i32> @_Z13get_image_dim11ocl_image2d(ptr addrspace(1) %to)
  call spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1) %to, <2 x i32> %at, <4 x float> %third)
  ret void
}

define spir_kernel void @stage(ptr addrspace(1) %to, ptr addrspace(3) %from) {
  %events = alloca [1 x ptr]
  %event = call spir_func ptr @_Z21async_work_group_copyPU3AS1iPKU3AS3ij9ocl_event(ptr addrspace(1) %to, ptr addrspace(3) %from, i32 4, ptr null)
  store ptr %event, ptr %events
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)
  ret void
}

!0 = !{!"read_only", !"write_only", !"none"}
!1 = !{!"image2d_t", !"image2d_t", !"sampler_t"}
