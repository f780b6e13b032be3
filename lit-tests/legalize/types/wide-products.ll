; Multiplication that is unrolled.

; RUN: %drivers %s test --global 4 \
; RUN:   'in:x64[]=ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,0,abcdef0fedcba987,123456789,0,0' \
; RUN:   'in:x64[]=ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,0,edcba9876543210f,f,5,0' \
; RUN:   'x64[8]' | FileCheck %s
; CHECK:      test.2:
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000001 fffffffffffffffe
; CHECK-SAME: b93c2af6d11e55e9 7d742332395aa729 0000000000000000 0000000000000000

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %muls) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i128, ptr addrspace(1) %as, i64 %id
  %a = load i128, ptr addrspace(1) %a.at
  %b.at = getelementptr i128, ptr addrspace(1) %bs, i64 %id
  %b = load i128, ptr addrspace(1) %b.at

  %mul = mul i128 %a, %b
  %mul.at = getelementptr i128, ptr addrspace(1) %muls, i64 %id
  store i128 %mul, ptr addrspace(1) %mul.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
