; PoCL cannot link OpIAddCarry. The comparison runs there, and is what a module for NVPTX gets unasked.
; RUN: llvm-spirv-rs %s -o %t.native.spv && not %pocl %t.native.spv carry 'i32[2]=-1,3'
; RUN: llvm-spirv-rs %s --spirv-carry-form=compare -o %t.spv && %pocl %t.spv carry 'i32[2]=-1,3' | FileCheck %s
; RUN: sed 's/spir64-unknown-unknown/nvptx64-nvidia-cuda/; s/spir_kernel/ptx_kernel/' %s > %t.ll
; RUN: %drivers %t.ll carry 'i32[2]=-1,3' | FileCheck %s
; CHECK: carry.0: 2 1
target triple = "spir64-unknown-unknown"

define spir_kernel void @carry(ptr addrspace(1) %io) {
  %second = getelementptr i32, ptr addrspace(1) %io, i64 1
  %a = load i32, ptr addrspace(1) %io
  %b = load i32, ptr addrspace(1) %second
  %pair = call { i32, i1 } @llvm.uadd.with.overflow(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %pair, 0
  %flag = extractvalue { i32, i1 } %pair, 1
  %carry = zext i1 %flag to i32
  store i32 %sum, ptr addrspace(1) %io
  store i32 %carry, ptr addrspace(1) %second
  ret void
}
