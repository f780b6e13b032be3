; An alloca in the generic address space is a private object.
; The lifetime intrinsics have LLVM 22's arguments.
; UNSUPPORTED: llvm-21
; RUN: %drivers %s copy 'i32[2]=5,0' | FileCheck %s
; CHECK: copy.0: 5 5
target triple = "spir64-unknown-unknown"

define spir_kernel void @copy(ptr addrspace(1) %io) {
  %slot = alloca i32, addrspace(4)
  call void @llvm.lifetime.start(ptr addrspace(4) %slot)
  %first = load i32, ptr addrspace(1) %io
  store volatile i32 %first, ptr addrspace(4) %slot
  %again = load volatile i32, ptr addrspace(4) %slot
  %second = getelementptr i32, ptr addrspace(1) %io, i64 1
  store i32 %again, ptr addrspace(1) %second
  ret void
}
