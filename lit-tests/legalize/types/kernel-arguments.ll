; The host passes as many bytes as the original type has.

; RUN: %drivers %s test u8=1 x32=ff123456 x64=1,2 u32=1,2,3,4,5,0,0,0 u8=9 'x64[6]' | FileCheck %s --match-full-lines
; CHECK: test.5: 0000000000000001 0000000000123456 0000000000000001 0000000000000002 0000000000000005 0000000000000009

target triple = "spir64"

define spir_kernel void @test(i1 %flag, i24 %odd, i128 %wide, <5 x i32> %five, <4 x i1> %mask, ptr addrspace(1) %out) {
  %flag.64 = zext i1 %flag to i64
  store i64 %flag.64, ptr addrspace(1) %out
  %out.1 = getelementptr i64, ptr addrspace(1) %out, i64 1
  %odd.64 = zext i24 %odd to i64
  store i64 %odd.64, ptr addrspace(1) %out.1
  %out.2 = getelementptr i64, ptr addrspace(1) %out, i64 2
  store i128 %wide, ptr addrspace(1) %out.2
  %out.4 = getelementptr i64, ptr addrspace(1) %out, i64 4
  %last = extractelement <5 x i32> %five, i32 4
  store i32 %last, ptr addrspace(1) %out.4
  %out.5 = getelementptr i64, ptr addrspace(1) %out, i64 5
  store <4 x i1> %mask, ptr addrspace(1) %out.5
  ret void
}
