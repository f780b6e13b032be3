; Arithmetic on an odd width wraps at that width, and finds the sign there.

; RUN: %drivers %s test --global 4 \
; RUN:   'in:x64[]=1fffff,1ffc18,100000,5' \
; RUN:   'in:x64[]=1,7,fffff,1ffffd' \
; RUN:   'x64[4]' 'x64[4]' 'x64[4]' 'x64[4]' 'x64[4]' 'x64[4]' 'x64[4]' | FileCheck %s --match-full-lines
; CHECK: test.2: 0000000000000000 00000000001ffc1f 00000000001fffff 0000000000000002
; CHECK: test.3: 00000000001ffffe 00000000001ffc11 0000000000000001 0000000000000008
; CHECK: test.4: 00000000001fffff 00000000001fe4a8 0000000000100000 00000000001ffff1
; CHECK: test.5: 00000000001fffff 00000000000491ba 0000000000000001 0000000000000000
; CHECK: test.6: 0000000000000000 0000000000000002 0000000000000001 0000000000000005
; CHECK: test.7: 00000000001fffff 00000000001fff72 00000000001fffff 00000000001fffff
; CHECK: test.8: 0000000000000000 00000000001ffffa 00000000001fffff 0000000000000002

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %adds, ptr addrspace(1) %subs, ptr addrspace(1) %muls, ptr addrspace(1) %udivs, ptr addrspace(1) %urems, ptr addrspace(1) %sdivs, ptr addrspace(1) %srems) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i64, ptr addrspace(1) %as, i64 %id
  %a = load i21, ptr addrspace(1) %a.at
  %b.at = getelementptr i64, ptr addrspace(1) %bs, i64 %id
  %b = load i21, ptr addrspace(1) %b.at

  %add = add i21 %a, %b
  %add.at = getelementptr i64, ptr addrspace(1) %adds, i64 %id
  store i21 %add, ptr addrspace(1) %add.at

  %sub = sub i21 %a, %b
  %sub.at = getelementptr i64, ptr addrspace(1) %subs, i64 %id
  store i21 %sub, ptr addrspace(1) %sub.at

  %mul = mul i21 %a, %b
  %mul.at = getelementptr i64, ptr addrspace(1) %muls, i64 %id
  store i21 %mul, ptr addrspace(1) %mul.at

  %udiv = udiv i21 %a, %b
  %udiv.at = getelementptr i64, ptr addrspace(1) %udivs, i64 %id
  store i21 %udiv, ptr addrspace(1) %udiv.at

  %urem = urem i21 %a, %b
  %urem.at = getelementptr i64, ptr addrspace(1) %urems, i64 %id
  store i21 %urem, ptr addrspace(1) %urem.at

  %sdiv = sdiv i21 %a, %b
  %sdiv.at = getelementptr i64, ptr addrspace(1) %sdivs, i64 %id
  store i21 %sdiv, ptr addrspace(1) %sdiv.at

  %srem = srem i21 %a, %b
  %srem.at = getelementptr i64, ptr addrspace(1) %srems, i64 %id
  store i21 %srem, ptr addrspace(1) %srem.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
