; An update that is atomic only lane by lane may be wider than any atomic access, and less aligned than its size.
; REQUIRES: llvm-23
; RUN: %cuda-vs-opencl %s add --global 8 'f32[4]=1..' 'i32[3]=5..' + swap 'i32[4]=1..' | FileCheck %s --match-full-lines
; CHECK: add.0: 9 18 27 36
; CHECK: add.1: 5 14 -1
; CHECK: swap.0: 2 0 1 2
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @add(ptr %floats, ptr %integers) {
  atomicrmw elementwise fadd ptr %floats, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0> monotonic, align 16
  %second = getelementptr i32, ptr %integers, i64 1
  atomicrmw elementwise add ptr %second, <2 x i32> <i32 1, i32 -1> monotonic, align 4
  ret void
}

define ptx_kernel void @swap(ptr %values) {
  %old = atomicrmw elementwise xor ptr %values, <2 x i32> <i32 3, i32 2> acq_rel, align 8
  %third = getelementptr i32, ptr %values, i64 2
  store <2 x i32> %old, ptr %third
  ret void
}
