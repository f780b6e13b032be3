; Division by divisors of one digit, of just over one, and of full width.

; RUN: %drivers %s test --global 7 \
; RUN:   'in:x64[]=ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,3cea59789c79d441,6f32f1ef8b18a2bc,e02d60fa0617c827,ffff8495bc58106f,ffffffffffffffff,ffffffffffffffff,5,0,0,8000000000000000' \
; RUN:   'in:x64[]=1,0,100000000,0,ffffffff,0,8ac7230489e80000,0,fffffffffffffffe,ffffffffffffffff,fffffffffffffff9,ffffffffffffffff,0,8000000000000000' \
; RUN:   'x64[14]' 'x64[14]' 'x64[14]' 'x64[14]' | FileCheck %s
; CHECK:      test.2:
; CHECK-SAME: ffffffffffffffff ffffffffffffffff ffffffffffffffff 00000000ffffffff
; CHECK-SAME: fa4b94ac3735ee24 000000006f32f1ef d83bb1524bb2a14e 0000000000000001
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000001 0000000000000000
; CHECK:      test.3:
; CHECK-SAME: 0000000000000000 0000000000000000 00000000ffffffff 0000000000000000
; CHECK-SAME: 00000000d3afc265 0000000000000000 189bff8d1967c827 0000000000000000
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000005 0000000000000000
; CHECK-SAME: 0000000000000000 0000000000000000
; CHECK:      test.4:
; CHECK-SAME: ffffffffffffffff ffffffffffffffff 0000000000000000 0000000000000000
; CHECK-SAME: fa4b94ac3735ee24 000000006f32f1ef ffff1c56de87de04 ffffffffffffffff
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000001 0000000000000000
; CHECK:      test.5:
; CHECK-SAME: 0000000000000000 0000000000000000 ffffffffffffffff ffffffffffffffff
; CHECK-SAME: 00000000d3afc265 0000000000000000 e9c6fbf8ae77c827 ffffffffffffffff
; CHECK-SAME: ffffffffffffffff ffffffffffffffff 0000000000000005 0000000000000000
; CHECK-SAME: 0000000000000000 0000000000000000

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %udivs, ptr addrspace(1) %urems, ptr addrspace(1) %sdivs, ptr addrspace(1) %srems) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i128, ptr addrspace(1) %as, i64 %id
  %a = load i128, ptr addrspace(1) %a.at
  %b.at = getelementptr i128, ptr addrspace(1) %bs, i64 %id
  %b = load i128, ptr addrspace(1) %b.at

  %udiv = udiv i128 %a, %b
  %udiv.at = getelementptr i128, ptr addrspace(1) %udivs, i64 %id
  store i128 %udiv, ptr addrspace(1) %udiv.at

  %urem = urem i128 %a, %b
  %urem.at = getelementptr i128, ptr addrspace(1) %urems, i64 %id
  store i128 %urem, ptr addrspace(1) %urem.at

  %sdiv = sdiv i128 %a, %b
  %sdiv.at = getelementptr i128, ptr addrspace(1) %sdivs, i64 %id
  store i128 %sdiv, ptr addrspace(1) %sdiv.at

  %srem = srem i128 %a, %b
  %srem.at = getelementptr i128, ptr addrspace(1) %srems, i64 %id
  store i128 %srem, ptr addrspace(1) %srem.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
