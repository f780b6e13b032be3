; libNVVM does not copy a cold function into its callers, unless it asks for that.
; RUN: %ptx %s --backend=libnvvm --arch=sm_75 | FileCheck %s --implicit-check-not=forced
; RUN: %ptx %s --backend=libnvvm --arch=sm_120 | FileCheck %s --implicit-check-not=forced
target triple = "nvptx64-nvidia-cuda"

; CHECK: .func rare
define internal void @rare(ptr %out) cold {
  store volatile i32 1, ptr %out
  ret void
}

define internal void @forced(ptr %out) cold alwaysinline {
  store volatile i32 2, ptr %out
  ret void
}

; CHECK: .entry caller
; CHECK: call
define ptx_kernel void @caller(ptr %out) {
  call void @rare(ptr %out)
  call void @forced(ptr %out)
  ret void
}
