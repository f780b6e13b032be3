; Names that PTX reserves or lacks are respelt, and a weak reference stays weak.
; RUN: %each-ptx %s CHECK
; RUN: %typed %s | FileCheck %s --check-prefix=IR
target triple = "nvptx64-nvidia-cuda"

; CHECK-DAG: $57ARP_SZ
; CHECK-DAG: llvm$2ex
@WARP_SZ = addrspace(1) global i32 1
@llvm.x = addrspace(1) global i32 2
; IR: @optional = extern_weak addrspace(1) global i32
@optional = extern_weak addrspace(1) global i32

define ptx_kernel void @read(ptr %out) {
  %a = load i32, ptr addrspace(1) @WARP_SZ
  %b = load i32, ptr addrspace(1) @llvm.x
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  store volatile ptr addrspace(1) @optional, ptr %out
  ret void
}
