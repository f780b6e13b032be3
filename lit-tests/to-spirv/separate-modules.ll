; A linked signature depends on the declaration alone, so modules that were translated apart link.
; RUN: split-file %s %t
; RUN: llvm-spirv-rs %t/library.ll && llvm-spirv-rs %t/user.ll
; RUN: spirv-link %t/library.spv %t/user.spv -o %t/linked.spv && spirv-val %t/linked.spv
; RUN: %intel %t/linked.spv user 'i32[2]=0' | FileCheck %s
; CHECK: user.0: 0 9

;--- library.ll
target triple = "spir64-unknown-unknown"
define spir_func ptr addrspace(1) @second(ptr addrspace(1) %pair) {
  %second = getelementptr { float, float }, ptr addrspace(1) %pair, i64 0, i32 1
  ret ptr addrspace(1) %second
}

;--- user.ll
target triple = "spir64-unknown-unknown"
declare spir_func ptr addrspace(1) @second(ptr addrspace(1))
define spir_kernel void @user(ptr addrspace(1) %out) {
  store i32 0, ptr addrspace(1) %out
  %second = call spir_func ptr addrspace(1) @second(ptr addrspace(1) %out)
  store i32 9, ptr addrspace(1) %second
  ret void
}
