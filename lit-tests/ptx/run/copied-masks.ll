; A copy of a vector of `i1` in memory keeps its size, though one in registers travels as bytes.
; RUN: %cuda %s k 'u8[1]=165' | FileCheck %s
; CHECK: k.0: 90
; RUN: %ptx %s --arch sm_80 --backend llvm | FileCheck %s --check-prefix=SIZE
; SIZE: .b8 inverse_param_0[1]
target triple = "nvptx64-nvidia-cuda"

define i8 @inverse(ptr byval(<8 x i1>) align 1 %mask) noinline {
  %bits = load i8, ptr %mask
  %inverse = xor i8 %bits, -1
  ret i8 %inverse
}

define ptx_kernel void @k(ptr %bits) {
  %inverse = call i8 @inverse(ptr byval(<8 x i1>) align 1 %bits)
  store i8 %inverse, ptr %bits
  ret void
}
