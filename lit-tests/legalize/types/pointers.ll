; Vectors of pointers, and addresses as integers of odd widths.

; RUN: %drivers %s test 'u32[4]' i32=-1 | FileCheck %s --match-full-lines
; CHECK: test.0: 0 7 8 8

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %out, i32 %back) {
  %middle = getelementptr i32, ptr addrspace(1) %out, i64 2
  %odd = trunc i32 %back to i5
  %indices = insertelement <2 x i5> <i5 poison, i5 1>, i5 %odd, i32 0
  %pair = getelementptr inbounds i32, ptr addrspace(1) %middle, <2 x i5> %indices
  %first = extractelement <2 x ptr addrspace(1)> %pair, i32 0
  store i32 7, ptr addrspace(1) %first

  %addresses = ptrtoint <2 x ptr addrspace(1)> %pair to <2 x i100>
  %low = extractelement <2 x i100> %addresses, i32 0
  %high = extractelement <2 x i100> %addresses, i32 1
  %distance = sub i100 %high, %low
  %bytes = trunc i100 %distance to i32
  store i32 %bytes, ptr addrspace(1) %middle
  %last = inttoptr i100 %high to ptr addrspace(1)
  store i32 %bytes, ptr addrspace(1) %last
  ret void
}
