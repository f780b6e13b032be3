; Carry chains stay in registers, also by way of SPIR-V.
; RUN: %each-ptx %s CHECK
; RUN: llvm-spirv-rs %s -o %t.spv
; RUN: %ptx %t.spv --arch sm_75 | FileCheck %s
; RUN: %ptx %t.spv --arch sm_120 | FileCheck %s
; RUN: %cuda %s sum 'x64[]=ffffffffffffffff,ffffffffffffffff,7' x64=1 | FileCheck %s --check-prefix=RESULT
; CHECK-NOT: .local
; CHECK: add.{{(cc.)?}}s64
; CHECK-NOT: .local
; RESULT: sum.0: 0000000000000000 0000000000000000 0000000000000008
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @sum(ptr %limbs, i64 %addend) {
  %low = load i64, ptr %limbs
  %first = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %low, i64 %addend)
  %new = extractvalue { i64, i1 } %first, 0
  store i64 %new, ptr %limbs
  %carry = extractvalue { i64, i1 } %first, 1
  %at = getelementptr i64, ptr %limbs, i64 1
  %high = load i128, ptr %at, align 8
  %wide = zext i1 %carry to i128
  %total = add i128 %high, %wide
  store i128 %total, ptr %at, align 8
  ret void
}
