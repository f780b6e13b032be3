; A carry or a borrow crosses every limb.

; RUN: %drivers %s test --global 4 \
; RUN:   'in:x64[]=ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,0,0,0,0,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,0,0,0,1' \
; RUN:   'in:x64[]=1,0,0,0,1,0,0,0,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,0,0,0' \
; RUN:   'x64[16]' 'x64[16]' | FileCheck %s
; CHECK:      test.2:
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: fffffffffffffffe ffffffffffffffff ffffffffffffffff ffffffffffffffff
; CHECK-SAME: ffffffffffffffff 0000000000000000 0000000000000000 0000000000000001
; CHECK:      test.3:
; CHECK-SAME: fffffffffffffffe ffffffffffffffff ffffffffffffffff ffffffffffffffff
; CHECK-SAME: ffffffffffffffff ffffffffffffffff ffffffffffffffff ffffffffffffffff
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000001 ffffffffffffffff ffffffffffffffff 0000000000000000

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %adds, ptr addrspace(1) %subs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i256, ptr addrspace(1) %as, i64 %id
  %a = load i256, ptr addrspace(1) %a.at
  %b.at = getelementptr i256, ptr addrspace(1) %bs, i64 %id
  %b = load i256, ptr addrspace(1) %b.at

  %add = add i256 %a, %b
  %add.at = getelementptr i256, ptr addrspace(1) %adds, i64 %id
  store i256 %add, ptr addrspace(1) %add.at

  %sub = sub i256 %a, %b
  %sub.at = getelementptr i256, ptr addrspace(1) %subs, i64 %id
  store i256 %sub, ptr addrspace(1) %sub.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
