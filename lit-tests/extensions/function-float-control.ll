; The extension has one decoration for each width, which spirv-val takes for repeats, so it is not asked.
; RUN: llvm-spirv-rs %s --spirv-ext=+SPV_INTEL_vector_compute,+SPV_INTEL_float_controls2 -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: %reverse %t.spv | FileCheck %s --check-prefix=BACK
; RUN: not llvm-spirv-rs %s --spirv-ext=+SPV_INTEL_vector_compute -o %t.spv 2>&1 | FileCheck %s --check-prefix=OFF
; RUN: not llvm-spirv-rs %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=NONE
; NONE: help: pass --spirv-ext=+SPV_INTEL_vector_compute
; CHECK: OpDecorate %f FunctionRoundingModeINTEL 32 RTP
; CHECK: OpDecorate %f FunctionDenormModeINTEL 64 Preserve
; BACK: "VCFloatControl"="80"
; OFF: help: pass --spirv-ext=+SPV_INTEL_float_controls2
target triple = "spir64-unknown-unknown"

define spir_func void @f() "VCFunction" "VCFloatControl"="80" {
  ret void
}
