; The extension for assembly is for Intel's own, so it neither admits PTX nor is offered for it.
; RUN: not llvm-spirv-rs %s -o %t.spv 2>&1 | FileCheck %s
; RUN: not llvm-spirv-rs %s -o %t.spv --spirv-ext=+SPV_INTEL_inline_assembly 2>&1 | FileCheck %s
; RUN: not llvm-spirv-rs %s -o %t.spv --spirv-ext=+all 2>&1 | FileCheck %s
; CHECK: inline PTX cannot be expressed in SPIR-V
; CHECK-NEXT: in function: lane
; CHECK-NEXT: at: %id = call i32 asm
; CHECK-NEXT: help: use an intrinsic or plain code instead; only llvm-ptx-rs takes inline PTX

; RUN: %ptx %s --backend=llvm --arch=sm_80 | FileCheck %s --check-prefix=PTX
; PTX: mov.u32 {{.*}}, %laneid;
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @lane(ptr %out) {
  %id = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  store i32 %id, ptr %out
  ret void
}
