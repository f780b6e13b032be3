; Division at a width that fills no whole number of limbs.

; RUN: %drivers %s test --global 2 \
; RUN:   'in:x64[]=4a750d0f3890e3ef,d065484c8b5eba2b,bb8f4ee8e3cb21d3,32202c5504715e02,fffd8c98a9e,0,0,0,0,40000000000' \
; RUN:   'in:x64[]=a9c74345f78771c1,139e862f1509b,0,0,0,fffffffffffffffd,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,fffffffffff' \
; RUN:   'x64[10]' 'x64[10]' 'x64[10]' 'x64[10]' | FileCheck %s
; CHECK:      test.2:
; CHECK-SAME: 0cb87e78ccddcef1 1cf9f46c64365c89 0d0c4536a6cbcf43 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000 0000000000000000
; CHECK:      test.3:
; CHECK-SAME: c8e37bf734e87f3e 0001139fc42cc2c8 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000 0000040000000000
; CHECK:      test.4:
; CHECK-SAME: 5ed1c061fad4a773 c472953e6c4fccab ffffe0055fc7f593 ffffffffffffffff 00000fffffffffff
; CHECK-SAME: aaaaaaaaaaaaaaab aaaaaaaaaaaaaaaa aaaaaaaaaaaaaaaa aaaaaaaaaaaaaaaa 00000eaaaaaaaaaa
; CHECK:      test.5:
; CHECK-SAME: e33014c5fdafe33c ffffe997b807375a ffffffffffffffff ffffffffffffffff 00000fffffffffff
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000000 0000000000000000 0000000000000000

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %udivs, ptr addrspace(1) %urems, ptr addrspace(1) %sdivs, ptr addrspace(1) %srems) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i320, ptr addrspace(1) %as, i64 %id
  %a = load i300, ptr addrspace(1) %a.at
  %b.at = getelementptr i320, ptr addrspace(1) %bs, i64 %id
  %b = load i300, ptr addrspace(1) %b.at

  %udiv = udiv i300 %a, %b
  %udiv.at = getelementptr i320, ptr addrspace(1) %udivs, i64 %id
  store i300 %udiv, ptr addrspace(1) %udiv.at

  %urem = urem i300 %a, %b
  %urem.at = getelementptr i320, ptr addrspace(1) %urems, i64 %id
  store i300 %urem, ptr addrspace(1) %urem.at

  %sdiv = sdiv i300 %a, %b
  %sdiv.at = getelementptr i320, ptr addrspace(1) %sdivs, i64 %id
  store i300 %sdiv, ptr addrspace(1) %sdiv.at

  %srem = srem i300 %a, %b
  %srem.at = getelementptr i320, ptr addrspace(1) %srems, i64 %id
  store i300 %srem, ptr addrspace(1) %srem.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
