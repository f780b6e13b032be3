; Conversion from a wide integer rounds once, to even, and overflows to infinity.

; RUN: %drivers %s test --global 10 \
; RUN:   'in:x64[]=0,0,0,fffffffffffffffd,ffffffffffffffff,ffffffffffffffff,0,1000001000,0,1,1000001000,0,800000000000,1000000000,0,ffff7fffffffffff,ffffffefffffffff,ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,0,0,0,8000000000000000,ffef,0,0,fff0,0,0' \
; RUN:   'x16[10]' 'x32[10]' 'x64[10]' 'x64[10]' | FileCheck %s
; CHECK: test.1: 0000 c200 7c00 7c00 7c00 fc00 7c00 fc00 7bff 7c00
; CHECK: test.2: 00000000 c0400000 71800000 71800001 71800000 f1800000 7f800000 ff800000 477fef00 477ff000
; CHECK:      test.3:
; CHECK-SAME: 0000000000000000 c008000000000000 4630000010000000 4630000010000000 4630000000000000
; CHECK-SAME: c630000000000001 47f0000000000000 cbe0000000000000 40effde000000000 40effe0000000000
; CHECK:      test.4:
; CHECK-SAME: 0000000000000000 4bf0000000000000 4630000010000000 4630000010000000 4630000000000000
; CHECK-SAME: 4bf0000000000000 47f0000000000000 4be0000000000000 40effde000000000 40effe0000000000

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %s.halfs, ptr addrspace(1) %s.floats, ptr addrspace(1) %s.doubles, ptr addrspace(1) %u.doubles) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i192, ptr addrspace(1) %in, i64 %id
  %x = load i192, ptr addrspace(1) %at

  %s.half = sitofp i192 %x to half
  %s.half.at = getelementptr half, ptr addrspace(1) %s.halfs, i64 %id
  store half %s.half, ptr addrspace(1) %s.half.at

  %s.float = sitofp i192 %x to float
  %s.float.at = getelementptr float, ptr addrspace(1) %s.floats, i64 %id
  store float %s.float, ptr addrspace(1) %s.float.at

  %s.double = sitofp i192 %x to double
  %s.double.at = getelementptr double, ptr addrspace(1) %s.doubles, i64 %id
  store double %s.double, ptr addrspace(1) %s.double.at

  %u.double = uitofp i192 %x to double
  %u.double.at = getelementptr double, ptr addrspace(1) %u.doubles, i64 %id
  store double %u.double, ptr addrspace(1) %u.double.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
