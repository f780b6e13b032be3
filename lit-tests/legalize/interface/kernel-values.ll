; Whatever a kernel takes by value, the host passes its bytes.
; RUN: %drivers %s sum 'i32[1]' i16=1,2,3,4,5 i64=600 i32=7000,80000 i32=900000/i32=1000000 | FileCheck %s
; CHECK: sum.0: 1080605
target triple = "spir64-unknown-unknown"

define spir_kernel void @sum(ptr addrspace(1) %out, ptr byval([5 x i16]) %array, ptr byval(i64) %scalar,
                             ptr byval(<2 x i32>) %vector, { i32, i32 } %struct) {
  %fifth = getelementptr i16, ptr %array, i64 4
  %short = load i16, ptr %fifth
  %a = zext i16 %short to i32
  %b = load i32, ptr %scalar
  %lanes = load <2 x i32>, ptr %vector
  %c = extractelement <2 x i32> %lanes, i32 1
  %d = extractvalue { i32, i32 } %struct, 1
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %ab, %cd
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
