; Shifts of an odd width.

; RUN: %drivers %s test --global 3 \
; RUN:   'in:x64[]=1ffffe,1ffc18,100001' \
; RUN:   'in:x64[]=0,3,14' \
; RUN:   'x64[3]' 'x64[3]' 'x64[3]' | FileCheck %s --match-full-lines
; CHECK: test.2: 00000000001ffffe 00000000001fe0c0 0000000000100000
; CHECK: test.3: 00000000001ffffe 000000000003ff83 0000000000000001
; CHECK: test.4: 00000000001ffffe 00000000001fff83 00000000001fffff

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %as, ptr addrspace(1) %bs, ptr addrspace(1) %shls, ptr addrspace(1) %lshrs, ptr addrspace(1) %ashrs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %a.at = getelementptr i64, ptr addrspace(1) %as, i64 %id
  %a = load i21, ptr addrspace(1) %a.at
  %b.at = getelementptr i64, ptr addrspace(1) %bs, i64 %id
  %b = load i21, ptr addrspace(1) %b.at

  %shl = shl i21 %a, %b
  %shl.at = getelementptr i64, ptr addrspace(1) %shls, i64 %id
  store i21 %shl, ptr addrspace(1) %shl.at

  %lshr = lshr i21 %a, %b
  %lshr.at = getelementptr i64, ptr addrspace(1) %lshrs, i64 %id
  store i21 %lshr, ptr addrspace(1) %lshr.at

  %ashr = ashr i21 %a, %b
  %ashr.at = getelementptr i64, ptr addrspace(1) %ashrs, i64 %id
  store i21 %ashr, ptr addrspace(1) %ashr.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
