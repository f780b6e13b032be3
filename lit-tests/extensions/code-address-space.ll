; A function keeps its address space when the legaliser gives it another signature.
; RUN: %legalize %s | FileCheck %s
; RUN: %forward %s
target triple = "spir64-unknown-unknown"

; CHECK-DAG: define {{.*}}i32 @odd(i32 {{.*}}) addrspace(9)
define spir_func i24 @odd(i24 %x) addrspace(9) {
  ret i24 %x
}

; CHECK-DAG: define {{.*}} @takes_an_image(target("spirv.Image"{{.*}}) addrspace(9)
define spir_func void @takes_an_image(ptr addrspace(1) %image) addrspace(9) {
  %width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  ret void
}

declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))

define spir_kernel void @test(ptr addrspace(1) %out) {
  %y = call spir_func addrspace(9) i24 @odd(i24 1)
  store i24 %y, ptr addrspace(1) %out
  ret void
}
