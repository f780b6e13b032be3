; DEFINE: %{on} = --spirv-ext=+SPV_INTEL_fp_max_error,+SPV_INTEL_fp_fast_math_mode,+SPV_EXT_arithmetic_fence,+SPV_EXT_long_vector
; RUN: %forward %s %{on} | FileCheck %s
; RUN: %roundtrip %s %{on} | FileCheck %s --check-prefix=BACK
; RUN: not llvm-spirv-rs %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=OFF
; OFF: help: pass --spirv-ext=+SPV_INTEL_fp_max_error
target triple = "spir64-unknown-unknown"

; CHECK: OpCapability LongVectorEXT
; CHECK-DAG: OpDecorate %quotient FPMaxErrorDecorationINTEL 2.5
; CHECK-DAG: OpDecorate %sum FPFastMathMode AllowContract|AllowReassoc
; CHECK-DAG: OpDecorate %sine FPMaxErrorDecorationINTEL 0.5
; CHECK: OpArithmeticFenceEXT %float %sum
; CHECK: %sine = OpExtInst %float %1 sin
; BACK: %quotient = fdiv float %a, %b, !fpmath
; BACK: %sum = fadd reassoc contract float
; BACK: @llvm.arithmetic.fence.f32(float %sum)
define spir_func float @bounded(float %a, float %b) {
  %quotient = fdiv float %a, %b, !fpmath !{float 2.5}
  %sum = fadd reassoc contract float %quotient, %b
  %fenced = call float @llvm.arithmetic.fence(float %sum)
  %sine = call float @llvm.fpbuiltin.sin.f32(float %fenced) "fpbuiltin-max-error"="0.5"
  ret float %sine
}

; CHECK: OpFMul %v7float
; BACK: fmul <7 x float>
define spir_func <7 x float> @long(<7 x float> %v) {
  %square = fmul <7 x float> %v, %v
  ret <7 x float> %square
}

declare float @llvm.fpbuiltin.sin.f32(float)
