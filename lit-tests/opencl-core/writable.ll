; RUN: not llvm-spirv-rs --target=opencl-core %s -o %t.spv 2>&1 | FileCheck %s
; CHECK: counter
; CHECK: help:
target triple = "spir64"

@counter = addrspace(1) global i32 0

define spir_kernel void @count() {
  %old = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  ret void
}
