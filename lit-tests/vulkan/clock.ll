; A clock that has run is not 0, and does not go back.
; RUN: env DEVICE=+clock %lavapipe %s elapse 'u32[1]' | FileCheck %s
; RUN: %cuda %s elapse 'u32[1]' | FileCheck %s
; CHECK: elapse.0: 1

; RUN: not llvm-spirv-rs --target=vulkan %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=LACKS
; LACKS: this reads a clock
; LACKS: elapse
; LACKS: --device=+clock
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @elapse(ptr %out) {
  %start = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  %end = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  %has_run = icmp ne i64 %end, 0
  %is_in_order = icmp ule i64 %start, %end
  %both = and i1 %has_run, %is_in_order
  %result = zext i1 %both to i32
  store i32 %result, ptr %out
  ret void
}
