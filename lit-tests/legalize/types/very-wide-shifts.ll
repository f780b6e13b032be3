; Shifts that are done by a function.

; RUN: %drivers %s test --global 3 \
; RUN:   'in:x64[]=4a750d0f3890e3ef,d065484c8b5eba2b,bb8f4ee8e3cb21d3,32202c5504715e02,fffd8c98a9e,4a750d0f3890e3ef,d065484c8b5eba2b,bb8f4ee8e3cb21d3,32202c5504715e02,fffd8c98a9e,4a750d0f3890e3ef,d065484c8b5eba2b,bb8f4ee8e3cb21d3,32202c5504715e02,fffd8c98a9e' \
; RUN:   'in:x64[]=0,0,0,0,0,c8,0,0,0,0,12b,0,0,0,0' \
; RUN:   'x64[15]' 'x64[15]' 'x64[15]' | FileCheck %s
; CHECK:      test.2:
; CHECK-SAME: 4a750d0f3890e3ef d065484c8b5eba2b bb8f4ee8e3cb21d3 32202c5504715e02 00000fffd8c98a9e
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 750d0f3890e3ef00 00000c8b5eba2b4a
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000 0000080000000000
; CHECK:      test.3:
; CHECK-SAME: 4a750d0f3890e3ef d065484c8b5eba2b bb8f4ee8e3cb21d3 32202c5504715e02 00000fffd8c98a9e
; CHECK-SAME: 9e32202c5504715e 0000000fffd8c98a 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000000 0000000000000000 0000000000000000
; CHECK:      test.4:
; CHECK-SAME: 4a750d0f3890e3ef d065484c8b5eba2b bb8f4ee8e3cb21d3 32202c5504715e02 00000fffd8c98a9e
; CHECK-SAME: 9e32202c5504715e ffffffffffd8c98a ffffffffffffffff ffffffffffffffff 00000fffffffffff
; CHECK-SAME: ffffffffffffffff ffffffffffffffff ffffffffffffffff ffffffffffffffff 00000fffffffffff

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %shls, ptr addrspace(1) %lshrs, ptr addrspace(1) %ashrs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i320, ptr addrspace(1) %as, i64 %id
  %a = load i300, ptr addrspace(1) %a.at
  %b.at = getelementptr i320, ptr addrspace(1) %bs, i64 %id
  %b = load i300, ptr addrspace(1) %b.at

  %shl = shl i300 %a, %b
  %shl.at = getelementptr i320, ptr addrspace(1) %shls, i64 %id
  store i300 %shl, ptr addrspace(1) %shl.at

  %lshr = lshr i300 %a, %b
  %lshr.at = getelementptr i320, ptr addrspace(1) %lshrs, i64 %id
  store i300 %lshr, ptr addrspace(1) %lshr.at

  %ashr = ashr i300 %a, %b
  %ashr.at = getelementptr i320, ptr addrspace(1) %ashrs, i64 %id
  store i300 %ashr, ptr addrspace(1) %ashr.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
