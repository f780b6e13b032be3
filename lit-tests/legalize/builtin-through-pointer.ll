; A builtin that is only called through a pointer is still a builtin.
; RUN: %drivers %s choose 'f32[1]=-2.5' | FileCheck %s
; CHECK: choose.0: -3
target triple = "spir64-unknown-unknown"

declare spir_func float @_Z5floorf(float)
declare spir_func float @_Z4ceilf(float)

define spir_kernel void @choose(ptr addrspace(1) %io) {
  %x = load float, ptr addrspace(1) %io
  %negative = fcmp olt float %x, 0.0
  %round = select i1 %negative, ptr @_Z5floorf, ptr @_Z4ceilf
  %rounded = call spir_func float %round(float %x)
  store float %rounded, ptr addrspace(1) %io
  ret void
}
