; As a signed number, true is -1. In memory an i1 has a byte, and a vector of them has a bit for each lane.

; RUN: %drivers %s test 'in:u8[]=1,0,165' 'u8[8]=7' | FileCheck %s --match-full-lines
; CHECK: test.1: 0 1 0 90 0 5 2 7

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %true = load i1, ptr addrspace(1) %in
  %false.at = getelementptr i1, ptr addrspace(1) %in, i64 1
  %false = load i1, ptr addrspace(1) %false.at
  %mask.at = getelementptr i1, ptr addrspace(1) %in, i64 2
  %mask = load <8 x i1>, ptr addrspace(1) %mask.at

  %sum = add i1 %true, %true
  store i1 %sum, ptr addrspace(1) %out
  %out.1 = getelementptr i8, ptr addrspace(1) %out, i64 1
  %signed = icmp slt i1 %true, %false
  store i1 %signed, ptr addrspace(1) %out.1
  %out.3 = getelementptr i8, ptr addrspace(1) %out, i64 3
  %out.2 = getelementptr i8, ptr addrspace(1) %out.3, i1 %true
  %unsigned = icmp ult i1 %true, %false
  store i1 %unsigned, ptr addrspace(1) %out.2

  %flipped = sub <8 x i1> splat (i1 true), %mask
  store <8 x i1> %flipped, ptr addrspace(1) %out.3
  %out.4 = getelementptr i8, ptr addrspace(1) %out, i64 4
  %lane = extractelement <8 x i1> %mask, i1 %true
  store i1 %lane, ptr addrspace(1) %out.4
  %out.5 = getelementptr i8, ptr addrspace(1) %out, i64 5
  %three = shufflevector <8 x i1> %mask, <8 x i1> poison, <3 x i32> <i32 7, i32 6, i32 5>
  %packed = bitcast <3 x i1> %three to i3
  store i3 %packed, ptr addrspace(1) %out.5

  switch i1 %true, label %other [ i1 true, label %end ]
other:
  br label %end
end:
  %way = phi i8 [ 1, %other ], [ 2, %0 ]
  %out.6 = getelementptr i8, ptr addrspace(1) %out, i64 6
  store i8 %way, ptr addrspace(1) %out.6
  ret void
}
