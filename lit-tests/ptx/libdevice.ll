; libdevice is linked if the module calls it, and only then is it needed.
; RUN: %each-ptx %s CHECK
; CHECK-NOT: {{\.extern|\.visible \.func}}
; CHECK: .entry sine(
; CHECK-NOT: {{\.extern|\.visible \.func}}

; RUN: not llvm-ptx-rs %s --arch sm_80 --backend llvm --toolkit %t.none -o %t 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: cannot find libdevice in {{.*}}.none
; MISSING-NEXT: in function: sine
; MISSING-NEXT: at: a call of __nv_
; MISSING-NEXT: help: install NVIDIA's CUDA toolkit
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @sine(ptr %out, double %x, float %y) {
  %sine = call double @llvm.sin.f64(double %x)
  store volatile double %sine, ptr %out
  %whole = alloca float
  %part = call float @__nv_modff(float %y, ptr %whole)
  %loaded = load float, ptr %whole
  store volatile float %loaded, ptr %out
  ret void
}
declare float @__nv_modff(float, ptr)
