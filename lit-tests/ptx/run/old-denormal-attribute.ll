; The attribute of LLVM 22 and earlier allows flushing under any LLVM, even in text.
; RUN: %cuda %s halve 'x32[]=100' | FileCheck %s
; CHECK: halve.0: 00000000
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @halve(ptr %value) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %whole = load float, ptr %value
  %half = fmul float %whole, 0.5
  store float %half, ptr %value
  ret void
}
