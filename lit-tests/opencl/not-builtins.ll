; A builtin's name is not enough: these all stay calls of the program's own functions.
; RUN: %legalize %s | FileCheck %s --implicit-check-not=__spirv_

target triple = "spir64"

declare spir_func i32 @_Z4sqrti(i32)
declare spir_func float @cos(float)
declare spir_func i32 @_Z3maxiii(i32, i32, i32)
declare spir_func i32 @_Z3min5PointS_(i32, i32)
; The types of these contradict their names.
declare spir_func float @_Z3sinf(i32)
declare spir_func float @_Z13get_global_idj(i32)
declare spir_func i32 @_Z10atomic_addPU3AS1Vii(i32, i32)
declare spir_func i32 @_Z11convert_intf()
declare spir_func i32 @_Z11read_imagef14ocl_image2d_roDv2_i(i32, i32)

define spir_func float @_Z3tanf(float %x) {
  ret float %x
}

; CHECK-LABEL: define {{.*}} @calls
; CHECK-COUNT-10: call spir_func
define spir_func void @calls(i32 %i, float %f) {
  call spir_func i32 @_Z4sqrti(i32 %i)
  call spir_func float @cos(float %f)
  call spir_func i32 @_Z3maxiii(i32 %i, i32 %i, i32 %i)
  call spir_func i32 @_Z3min5PointS_(i32 %i, i32 %i)
  call spir_func float @_Z3sinf(i32 %i)
  call spir_func float @_Z13get_global_idj(i32 %i)
  call spir_func i32 @_Z10atomic_addPU3AS1Vii(i32 %i, i32 %i)
  call spir_func i32 @_Z11convert_intf()
  call spir_func i32 @_Z11read_imagef14ocl_image2d_roDv2_i(i32 %i, i32 %i)
  call spir_func float @_Z3tanf(float %f)
  ret void
}
