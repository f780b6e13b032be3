; A kernel and the functions that it calls see one object, which is their work-group's own.
; RUN: %drivers %s test --global 3 --local 1 'i32[]=1,2,3' | FileCheck %s
; RUN: %legalize %s | FileCheck %s --check-prefix=LEGAL
; CHECK: test.0: 17 27 37
target triple = "spir64-unknown-unknown"

@tens = internal addrspace(3) global i32 undef
@ones = internal addrspace(3) global i32 undef

; LEGAL-LABEL: define internal spir_func i32 @get_tens(ptr addrspace(3) %0)
define internal spir_func i32 @get_tens() noinline {
  %tens = load i32, ptr addrspace(3) @tens
  ret i32 %tens
}

; An export keeps its signature.
; LEGAL-LABEL: define spir_func i32 @number()
; LEGAL-NEXT: @number.body(ptr addrspace(3) @tens, ptr addrspace(3) @ones)
define spir_func i32 @number() noinline {
  %tens = call spir_func i32 @get_tens()
  %ones = load i32, ptr addrspace(3) @ones
  %scaled = mul i32 %tens, 10
  %number = add i32 %scaled, %ones
  ret i32 %number
}

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @test(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %tens = load i32, ptr addrspace(1) %place
  store i32 %tens, ptr addrspace(3) @tens
  store i32 7, ptr addrspace(3) @ones
  %number = call spir_func i32 @number()
  store i32 %number, ptr addrspace(1) %place
  ret void
}
