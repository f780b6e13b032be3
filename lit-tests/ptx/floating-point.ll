; Contraction and precision follow the IR, unless a flag says otherwise.
; RUN: %each-ptx %s STRICT,ALLOWED,PRECISE
; RUN: %each-ptx %s STRICT,FORBIDDEN --fp-contract off
; RUN: %each-ptx %s FAST,ALLOWED --fp-contract fast
; RUN: %each-ptx %s APPROXIMATE --approximate
; RUN: %each-ptx %s FLUSHED --flush-subnormals
target triple = "nvptx64-nvidia-cuda"

; STRICT-LABEL: .entry strict(
; STRICT: mul.rn.f32
; STRICT: add.rn.f32
; FAST-LABEL: .entry strict(
; FAST: fma.rn.f32
; FLUSHED: mul.rn.ftz.f32
define ptx_kernel void @strict(ptr %out, float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  store float %sum, ptr %out
  ret void
}

; STRICT-LABEL: .entry strict_product(
; STRICT: mul.rn.f32
; STRICT: add{{(.rn)?}}.f32
define ptx_kernel void @strict_product(ptr %out, float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd contract reassoc float %product, %c
  store float %sum, ptr %out
  ret void
}

; ALLOWED-LABEL: .entry allowed(
; ALLOWED-COUNT-2: fma.rn.f32
; FORBIDDEN-LABEL: .entry allowed(
; FORBIDDEN-NOT: fma
; FORBIDDEN: ret;
define ptx_kernel void @allowed(ptr %out, float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  %again = call float @llvm.fmuladd.f32(float %sum, float %b, float %c)
  store float %again, ptr %out
  ret void
}

; PRECISE-LABEL: .entry precision(
; PRECISE: div.rn.f32
; PRECISE-COUNT-2: sqrt.rn.f32
; APPROXIMATE: div.{{approx|full}}.f32
; APPROXIMATE-COUNT-2: sqrt.approx.f32
define ptx_kernel void @precision(ptr %out, float %a, float %b) {
  %quotient = fdiv float %a, %b
  %root = call float @llvm.sqrt.f32(float %quotient)
  %again = call float @__nv_sqrtf(float %root)
  store float %again, ptr %out
  ret void
}
declare float @__nv_sqrtf(float)

; FLUSHED-LABEL: .entry renamed(
; FLUSHED: ex2.approx.ftz.f32
define ptx_kernel void @renamed(ptr %out, float %a) {
  %size = call float @llvm.nvvm.fabs.ftz.f32(float %a)
  %power = call float @llvm.nvvm.ex2.approx.ftz.f(float %size)
  store float %power, ptr %out
  ret void
}

declare float @llvm.nvvm.ex2.approx.ftz.f(float)
