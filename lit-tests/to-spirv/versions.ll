; The version is the lowest that carries the input's promises. Under a ceiling a promise is dropped, not an operation.
; RUN: %forward %s | FileCheck %s --check-prefixes=V14,NSW
; RUN: %forward %s --spirv-max-version=1.3 | FileCheck %s --check-prefix=V10 --implicit-check-not=NoSignedWrap
; RUN: %forward %s --spirv-ext=+SPV_KHR_no_integer_wrap_decoration | FileCheck %s --check-prefixes=V10,NSW
; RUN: %forward %s --spirv-version=1.6 | FileCheck %s --check-prefixes=V16,NSW,NEGATION
; RUN: sed s/spir64-/spirv64v1.2-/ %s | %forward - | FileCheck %s --check-prefix=V12
; RUN: not llvm-spirv-rs %s --spirv-version=1.6 --spirv-max-version=1.2 -o %t 2>&1 | FileCheck %s --check-prefix=CLASH
; V10: Version: 1.0
; V12: Version: 1.2
; V14: Version: 1.4
; V16: Version: 1.6
; NSW: OpDecorate %sum NoSignedWrap
; NEGATION: OpDecorate %negated FPFastMathMode NotNaN
; CLASH: SPIR-V 1.6 is asked for, but the latest allowed is 1.2
target triple = "spir64-unknown-unknown"

define spir_func float @f(i32 %a, float %x) {
  %sum = add nsw i32 %a, 1
  %negated = fneg nnan float %x
  ret float %negated
}
