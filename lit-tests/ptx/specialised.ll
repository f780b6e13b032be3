; Specialisation constants get their values, and the first kernel runs the constructors.
; RUN: %cuda-vs-opencl %s k --global 1 'i32[2]' | FileCheck %s --check-prefix=DEFAULT
; DEFAULT: k.0: 5 42
; RUN: llvm-spirv-rs %s -o %t.spv
; RUN: llvm-ptx-rs %s --arch=sm_80 --spec-const 3:i32:9 -o %t.ptx
; RUN: %on-stand-in run-kernel --cuda %t.ptx k 'i32[2]' | FileCheck %s --check-prefix=GIVEN
; RUN: llvm-ptx-rs %t.spv --arch=sm_80 --spec-const 3:i32:9 -o %t.ptx
; RUN: %on-stand-in run-kernel --cuda %t.ptx k 'i32[2]' | FileCheck %s --check-prefix=GIVEN
; GIVEN: k.0: 9 42
; RUN: not llvm-ptx-rs %s --arch=sm_80 --spec-const 4:i32:9 -o %t.ptx 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: names the id 4, which no specialisation constant has
target triple = "spir64"

@answer = internal addrspace(1) global i32 0
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @construct, ptr null}]

define internal void @construct() {
  store i32 42, ptr addrspace(1) @answer
  ret void
}

declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %given = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 3, i32 5)
  store i32 %given, ptr addrspace(1) %out
  %made = load i32, ptr addrspace(1) @answer
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %made, ptr addrspace(1) %second
  ret void
}
