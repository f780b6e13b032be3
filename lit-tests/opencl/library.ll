; A library defines one spelling of a builtin by the other. Neither direction may make it call itself.
; RUN: %forward %s | FileCheck %s --implicit-check-not=OpFunctionCall
; RUN: %roundtrip %s | FileCheck %s --check-prefix=BACK

target triple = "spir64"

declare spir_func float @_Z3cosf(float)
declare spir_func float @_Z15__spirv_ocl_sinf(float)

; CHECK: OpExtInst %float %{{[^ ]+}} cos
; BACK: call {{.*}} @_Z3cosf(
define spir_func float @_Z15__spirv_ocl_cosf(float %x) {
  %y = call spir_func float @_Z3cosf(float %x)
  ret float %y
}

; CHECK: OpExtInst %float %{{[^ ]+}} sin
; BACK: call {{.*}} @_Z15__spirv_ocl_sinf(
define spir_func float @_Z3sinf(float %x) {
  %y = call spir_func float @_Z15__spirv_ocl_sinf(float %x)
  ret float %y
}
