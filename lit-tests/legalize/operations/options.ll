; What the options and the extensions change.
; RUN: %forward %s | FileCheck %s --implicit-check-not=KHR
; RUN: %forward %s --spirv-replace-fmuladd-with-ocl-mad=false | FileCheck %s --check-prefix=APART
; RUN: %forward %s --spirv-ext=+SPV_KHR_expect_assume,+SPV_KHR_bit_instructions | FileCheck %s --check-prefix=EXTENSIONS
; RUN: %forward %s --spirv-ext=+SPV_INTEL_rounded_divide_sqrt | FileCheck %s --check-prefix=ROUNDED
target triple = "spir64"

; CHECK: OpDecorate {{.*}} FPRoundingMode RTZ
; CHECK: OpExtInst %float {{.*}} mad
; ROUNDED: OpCapability RoundedDivideSqrtINTEL
; ROUNDED: OpDecorate %quotient FPRoundingMode RTP
; APART: OpFMul
; APART-NEXT: OpFAdd
define float @floats(float %x, double %d) strictfp {
  %narrow = call float @llvm.experimental.constrained.fptrunc(double %d, metadata !"round.towardzero", metadata !"fpexcept.strict") strictfp
  %quotient = call float @llvm.experimental.constrained.fdiv(float 1.0, float %x, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  %r = call float @llvm.fmuladd(float %quotient, float %x, float %narrow) strictfp
  ret float %r
}

; EXTENSIONS: OpAssumeTrueKHR
; EXTENSIONS: OpExpectKHR
; EXTENSIONS: OpBitReverse
define i32 @hints(i32 %x, i1 %c) {
  call void @llvm.assume(i1 %c)
  %expected = call i32 @llvm.expect(i32 %x, i32 1)
  %r = call i32 @llvm.bitreverse(i32 %expected)
  ret i32 %r
}
