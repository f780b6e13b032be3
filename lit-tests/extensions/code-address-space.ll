; A function keeps its address space when the legaliser gives it another signature.
; RUN: %legalize %s | FileCheck %s
; RUN: %forward %s
target triple = "spir64-unknown-unknown"

; CHECK: define {{.*}}i32 @odd(i32 {{.*}}) addrspace(9)
define spir_func i24 @odd(i24 %x) addrspace(9) {
  ret i24 %x
}

define spir_kernel void @test(ptr addrspace(1) %out) {
  %y = call spir_func addrspace(9) i24 @odd(i24 1)
  store i24 %y, ptr addrspace(1) %out
  ret void
}
