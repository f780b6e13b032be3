; A consumer may fuse a multiplication and an addition unless told not to, even across calls.
; RUN: %forward %s | FileCheck %s --implicit-check-not=ContractionOff
; RUN: %forward %s --spirv-fp-contract=off | FileCheck %s --check-prefixes=CHECK,OFF
; RUN: %forward %s --spirv-fp-contract=fast | not grep ContractionOff
; CHECK: OpExecutionMode %strict ContractionOff
; OFF: OpExecutionMode %loose ContractionOff
target triple = "spir64-unknown-unknown"

define internal spir_func float @square(float %x) {
  %square = fmul float %x, %x
  ret float %square
}

define spir_kernel void @strict(float %x) {
  %square = call spir_func float @square(float %x)
  %sum = fadd contract float %square, 1.0
  ret void
}

define spir_kernel void @loose(float %x) {
  %square = fmul contract float %x, %x
  %sum = fadd contract float %square, 1.0
  ret void
}
