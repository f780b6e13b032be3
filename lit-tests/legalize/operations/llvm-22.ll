; In LLVM 22 alone, this intrinsic takes pointers, and only flat ones.
; REQUIRES: llvm-22
; RUN: %drivers %s flat 'i32[4]' | FileCheck %s --match-full-lines
target triple = "nvptx64-nvidia-cuda"

; CHECK: flat.0: 1 1 1 0
define ptx_kernel void @flat(ptr %p) {
  %fourth = getelementptr i32, ptr %p, i64 3
  %independent = call <4 x i1> @llvm.loop.dependence.war.mask(ptr %p, ptr %fourth, i64 4)
  %ones = zext <4 x i1> %independent to <4 x i32>
  store <4 x i32> %ones, ptr %p, align 4
  ret void
}
