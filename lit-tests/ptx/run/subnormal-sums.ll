; An atomic addition keeps subnormal numbers, which PTX's own flushes in global memory.
; The sums are of: 64 least numbers; one and 64 zeros; 0 and 64 ones.
; RUN: %cuda %s k --global 64 'x32[3]=0,1,0' x32=1 x32=0 f32=1 | FileCheck %s
; CHECK: k.0: 00000040 00000001 42800000
; RUN: %ptx %s --arch sm_80 --flush-subnormals | FileCheck %s --check-prefix=FLUSH --implicit-check-not=cas
; FLUSH-COUNT-3: atom.{{.*}}add.f32
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %sums, float %least, float %zero, float %one) {
  atomicrmw fadd ptr %sums, float %least seq_cst
  %second = getelementptr float, ptr %sums, i64 1
  atomicrmw fadd ptr %second, float %zero monotonic
  %third = getelementptr float, ptr %sums, i64 2
  atomicrmw fadd ptr %third, float %one monotonic
  ret void
}
