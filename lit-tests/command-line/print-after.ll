; Both commands print the module after the passes that are named, and the output stays the same.
; RUN: llvm-spirv-rs %s -o %t.plain.spv
; RUN: llvm-spirv-rs %s -o %t.spv --print-after=intrinsics,layout 2>&1 | FileCheck %s
; RUN: cmp %t.spv %t.plain.spv
; RUN: llvm-ptx-rs %s --arch sm_80 -o %t.plain.ptx
; RUN: llvm-ptx-rs %s --arch sm_80 -o %t.ptx --print-after=intrinsics,layout 2>&1 | FileCheck %s
; RUN: cmp %t.ptx %t.plain.ptx

; CHECK: ; IR after layout
; CHECK: call i1 @llvm.is.constant.i32(
; CHECK: ; IR after intrinsics
; CHECK: select i1 false, i32 1, i32 2
; CHECK-NOT: ; IR after

; RUN: llvm-ptx-rs %s --arch sm_80 -o %t.ptx --print-after=all 2>&1 | FileCheck %s --check-prefix=ALL
; ALL: ; IR after target
; ALL: ; IR after verify

; A pass of the other pipeline is refused, with the list of names.
; RUN: not llvm-spirv-rs %s -o %t.spv --print-after=halves 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not llvm-ptx-rs %s --arch sm_80 -o %t.ptx --print-after=recursion 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: invalid value
; UNKNOWN: block-order

target triple = "spir64"

define spir_kernel void @choose(ptr addrspace(1) %out, i32 %x) {
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %result = select i1 %known, i32 1, i32 2
  store i32 %result, ptr addrspace(1) %out
  ret void
}
