; Multiplication that is a loop.

; RUN: %drivers %s test --global 3 \
; RUN:   'in:x64[]=ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,fffffffffff,d6947d55cf3813d1,673768565b41f775,5a4653ca,0,0,7,0,0,0,0' \
; RUN:   'in:x64[]=ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,fffffffffff,a1f4b1014d3f6d59,111b0ec57e6499,0,0,0,0,0,0,0,0' \
; RUN:   'x64[15]' | FileCheck %s
; CHECK:      test.2:
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 638e8da3a85de0a9 9871633a6c4ec000 c268febecd4a6e52 30c479340fb0f8b8 0000000000060836
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000 0000000000000000

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %muls) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i320, ptr addrspace(1) %as, i64 %id
  %a = load i300, ptr addrspace(1) %a.at
  %b.at = getelementptr i320, ptr addrspace(1) %bs, i64 %id
  %b = load i300, ptr addrspace(1) %b.at

  %mul = mul i300 %a, %b
  %mul.at = getelementptr i320, ptr addrspace(1) %muls, i64 %id
  store i300 %mul, ptr addrspace(1) %mul.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
