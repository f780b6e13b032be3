; Shifts within, at and across the ends of limbs.

; RUN: %drivers %s test --global 5 \
; RUN:   'in:x64[]=c315a68763862bbf,90cd0e1074e75d43,3,c315a68763862bbf,90cd0e1074e75d43,3,c315a68763862bbf,90cd0e1074e75d43,3,c315a68763862bbf,90cd0e1074e75d43,3,c315a68763862bbf,90cd0e1074e75d43,3' \
; RUN:   'in:x64[]=0,0,0,1,0,0,40,0,0,41,0,0,81,0,0' \
; RUN:   'x64[15]' 'x64[15]' 'x64[15]' | FileCheck %s
; CHECK:      test.2:
; CHECK-SAME: c315a68763862bbf 90cd0e1074e75d43 0000000000000003 862b4d0ec70c577e 219a1c20e9ceba87
; CHECK-SAME: 0000000000000003 0000000000000000 c315a68763862bbf 0000000000000003 0000000000000000
; CHECK-SAME: 862b4d0ec70c577e 0000000000000003 0000000000000000 0000000000000000 0000000000000002
; CHECK:      test.3:
; CHECK-SAME: c315a68763862bbf 90cd0e1074e75d43 0000000000000003 e18ad343b1c315df c86687083a73aea1
; CHECK-SAME: 0000000000000001 90cd0e1074e75d43 0000000000000003 0000000000000000 c86687083a73aea1
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000001 0000000000000000 0000000000000000
; CHECK:      test.4:
; CHECK-SAME: c315a68763862bbf 90cd0e1074e75d43 0000000000000003 e18ad343b1c315df c86687083a73aea1
; CHECK-SAME: 0000000000000003 90cd0e1074e75d43 ffffffffffffffff 0000000000000003 c86687083a73aea1
; CHECK-SAME: ffffffffffffffff 0000000000000003 ffffffffffffffff ffffffffffffffff 0000000000000003

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %shls, ptr addrspace(1) %lshrs, ptr addrspace(1) %ashrs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i192, ptr addrspace(1) %as, i64 %id
  %a = load i130, ptr addrspace(1) %a.at
  %b.at = getelementptr i192, ptr addrspace(1) %bs, i64 %id
  %b = load i130, ptr addrspace(1) %b.at

  %shl = shl i130 %a, %b
  %shl.at = getelementptr i192, ptr addrspace(1) %shls, i64 %id
  store i130 %shl, ptr addrspace(1) %shl.at

  %lshr = lshr i130 %a, %b
  %lshr.at = getelementptr i192, ptr addrspace(1) %lshrs, i64 %id
  store i130 %lshr, ptr addrspace(1) %lshr.at

  %ashr = ashr i130 %a, %b
  %ashr.at = getelementptr i192, ptr addrspace(1) %ashrs, i64 %id
  store i130 %ashr, ptr addrspace(1) %ashr.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
