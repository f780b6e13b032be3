; libNVVM lacks this intrinsic, so LLVM's generator is used, unless the user chose.
; RUN: llvm-ptx-rs %s --arch=sm_80 -o - 2>%t.note | FileCheck %s
; CHECK: szext.clamp.s32
; RUN: FileCheck %s --check-prefix=NOTE < %t.note
; NOTE: warning: {{.*}}: LLVM's code generator was used, since libNVVM's failed
; RUN: not llvm-ptx-rs %s --arch=sm_80 --backend=libnvvm -o %t.ptx
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %value, i32 %bits) {
  %extended = call i32 @llvm.nvvm.sext.clamp(i32 %value, i32 %bits)
  store i32 %extended, ptr %out
  ret void
}
