; Address space 5 is a part of address space 1, so the two may overlap.
; RUN: %drivers %s shift 'i8[5]=1..' | FileCheck %s
; RUN: %legalize %s | not grep memcpy
; CHECK: shift.0: 1 1 2 3 4
target triple = "spir64-unknown-unknown"

define spir_kernel void @shift(ptr addrspace(1) %io) {
  %second = getelementptr i8, ptr addrspace(1) %io, i64 1
  %target = addrspacecast ptr addrspace(1) %second to ptr addrspace(5)
  call void @llvm.memmove(ptr addrspace(5) %target, ptr addrspace(1) %io, i64 4, i1 false)
  ret void
}
