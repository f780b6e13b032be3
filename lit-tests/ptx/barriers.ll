; A barrier and whatever may reach one are convergent, and renamed intrinsics get the spelling that libNVVM knows.
; RUN: %typed %s | FileCheck %s
; RUN: %opaque %s | FileCheck %s
; RUN: %each-ptx %s PTX
target triple = "nvptx64-nvidia-cuda"

; CHECK: define internal void @wait() convergent {
; CHECK: call void @llvm.nvvm.barrier0()
define internal void @wait() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; Jump threading would copy the barrier into both arms.
; PTX-LABEL: .entry once(
; PTX: bar.sync 0;
; PTX-NOT: bar.sync
; PTX: ret;
define ptx_kernel void @once(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %thread, 0
  br i1 %first, label %before, label %middle
before:
  store volatile i32 1, ptr %out
  br label %middle
middle:
  call void @wait()
  br i1 %first, label %after, label %end
after:
  store volatile i32 2, ptr %out
  br label %end
end:
  ret void
}

; CHECK-LABEL: @renamed(
; PTX-LABEL: .entry renamed(
define ptx_kernel void @renamed(ptr %out, i32 %n, float %x) {
  ; CHECK: call void asm sideeffect "bar.sync $0, $1;", "r,r,~{memory}"(i32 1, i32 64) convergent
  ; PTX: bar.sync
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 1, i32 64)
  ; PTX: bar.red.popc.u32
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %n)
  ; PTX: bar.red.and.pred
  %all = call i32 @llvm.nvvm.barrier0.and(i32 %count)
  ; PTX: activemask.b32
  %mask = call i32 @llvm.nvvm.activemask()
  ; PTX: shfl.sync.down.b32
  %moved = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 %mask, i32 %all, i32 1, i32 31)
  store volatile i32 %moved, ptr %out
  ; CHECK: call float @llvm.nvvm.ex2.approx.f(float %x)
  %power = call float @llvm.nvvm.ex2.approx.f(float %x)
  store volatile float %power, ptr %out
  ret void
}
; CHECK: declare void @llvm.nvvm.barrier0() convergent
