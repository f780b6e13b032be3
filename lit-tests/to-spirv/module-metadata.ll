; RUN: %forward %s --spirv-ext=+SPV_KHR_linkonce_odr | FileCheck %s
; CHECK: OpCapability Float64
; CHECK-NOT: SPV_KHR_fma
; CHECK: OpExtension "SPV_KHR_linkonce_odr"
; CHECK-NOT: SPV_KHR_fma
; CHECK: OpMemoryModel Physical64 OpenCL
; CHECK: OpSourceExtension "cl_intel_planar_yuv"

; spirv-val allows this model only in shaders, so it is not asked.
; RUN: sed 's/i32 1, i32 2}/i32 1, i32 0}/' %s | %{translator} - -S -o %t.spvasm
; RUN: FileCheck %s --check-prefix=SIMPLE < %t.spvasm
; RUN: %{translator} -r %t.spvasm -S -o - | FileCheck %s --check-prefix=BACK
; SIMPLE: OpMemoryModel Physical64 Simple
; BACK: !spirv.MemoryModel = !{[[MODEL:![0-9]+]]}
; BACK: [[MODEL]] = !{i32 2, i32 0}

; RUN: sed 's/i32 1, i32 2}/i32 1, i32 3}/' %s | not %{translator} - -o %t.spv 2>&1 | FileCheck %s --check-prefix=VULKAN
; VULKAN: states the memory model 3, which kernels do not have

target triple = "spir64"

define spir_kernel void @idle() {
  ret void
}

!spirv.MemoryModel = !{!0}
!spirv.Capability = !{!1}
!spirv.Extension = !{!2, !3}
!spirv.SourceExtension = !{!4}
!0 = !{i32 1, i32 2}
!1 = !{i32 10}
!2 = !{!"SPV_KHR_linkonce_odr"}
!3 = !{!"SPV_KHR_fma"}
!4 = !{!"cl_intel_planar_yuv"}
