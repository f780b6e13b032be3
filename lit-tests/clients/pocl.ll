; RUN: rm -f %t.log && llvm-spirv-rs %s -o %t.spv
; RUN: env CLIENT_LOG=%t.log POCL_PATH_LLVM_SPIRV=%S/Inputs/beside-khronos %pocl %t.spv put --global 1 'i32[1]' | FileCheck %s --check-prefix=RESULT
; RUN: FileCheck %s < %t.log
; RESULT: put.0: 7
; CHECK: Number of scalar specialization constants in the module = 1
; CHECK-NEXT: Spec const id = 5, size in bytes = 4
; CHECK: define spir_kernel void @put(
; CHECK: store i32 7

; The flags that it adds for a program that sets a constant and asks for the names of arguments.
; RUN: %reverse %t.spv --spirv-target-env=CL1.2 --spirv-gen-kernel-arg-name-md '--spec-const=5:i32:9 ' | FileCheck %s --check-prefix=SET
; SET: store i32 9
; SET: !{!"out"}
target triple = "spir64-unknown-unknown"

define spir_kernel void @put(ptr addrspace(1) %out) {
  %value = call i32 @_Z20__spirv_SpecConstantii(i32 5, i32 7)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
