; PoCL crashes while initialising a vector that is less aligned than its type.
; RUN: %drivers %s test 'i32[8]' | FileCheck %s
; RUN: %legalize %s | FileCheck %s --check-prefix=IR
; CHECK: test.0: 1 2 3 4 5 6 7 8
; IR: @vector = {{.*}}, align 32
target triple = "spir64-unknown-unknown"

@before = addrspace(1) global i32 1, align 4
@vector = addrspace(1) global <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>, align 4
@after = addrspace(1) global i32 1, align 4

define spir_kernel void @test(ptr addrspace(1) %out) {
  %values = load <8 x i32>, ptr addrspace(1) @vector, align 4
  store <8 x i32> %values, ptr addrspace(1) %out, align 4
  ret void
}
