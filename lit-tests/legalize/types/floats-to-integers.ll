; Conversion to a wide integer rounds towards zero.

; RUN: %drivers %s test --global 7 'in:f64[]=0.0,-0.75,1.5,-2.5,1e+30,-1.7014118346046923e+38,1.8446744073709552e+19' 'x64[14]' 'x64[14]' \
; RUN:   | FileCheck %s
; CHECK:      test.1:
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000001 0000000000000000 fffffffffffffffe ffffffffffffffff
; CHECK-SAME: 4675000000000000 0000000c9f2c9cd0 0000000000000000 8000000000000000
; CHECK-SAME: 0000000000000000 0000000000000001
; CHECK:      test.2:
; CHECK-SAME: 0000000000000000 0000000000000000 0000000000000000 0000000000000000
; CHECK-SAME: 0000000000000001 0000000000000000 0000000000000002 0000000000000000
; CHECK-SAME: 0000000000000000 0000000c9f2ca000 0000000000000000 8000000000000000
; CHECK-SAME: 0000000000000000 0000000000000001

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %signed, ptr addrspace(1) %unsigned) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr double, ptr addrspace(1) %in, i64 %id
  %x = load double, ptr addrspace(1) %at
  %s = fptosi double %x to i128
  %s.at = getelementptr i128, ptr addrspace(1) %signed, i64 %id
  store i128 %s, ptr addrspace(1) %s.at

  %short = fptrunc double %x to float
  %bits = bitcast float %short to i32
  %low = and i32 %bits, 2147483647
  %magnitude = bitcast i32 %low to float
  %u = fptoui float %magnitude to i128
  %u.at = getelementptr i128, ptr addrspace(1) %unsigned, i64 %id
  store i128 %u, ptr addrspace(1) %u.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
