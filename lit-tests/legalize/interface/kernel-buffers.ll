; A kernel's generic or private pointer can only be a buffer, which OpenCL keeps in global memory.
; RUN: %drivers %s count 'i32[]=20' --global 8 'i32[]=3' | FileCheck %s
; RUN: %legalize %s | FileCheck %s --check-prefix=LEGAL
; CHECK: count.0: 20
; CHECK-NEXT: count.1: 163
; LEGAL: @count(ptr addrspace(1) %step, ptr addrspace(1) %total)
; LEGAL: atomicrmw add ptr addrspace(1) %total
target triple = "spir64-unknown-unknown"

define spir_kernel void @count(ptr addrspace(4) %step, ptr %total) {
  %amount = load i32, ptr addrspace(4) %step
  atomicrmw add ptr %total, i32 %amount monotonic
  ret void
}
