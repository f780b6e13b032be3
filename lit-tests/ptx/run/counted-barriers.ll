; Barriers that reduce, among a stated number of threads.
; UNSUPPORTED: llvm-21
; RUN: %cuda %s k --global 64 --local 64 'u32[3]' | FileCheck %s
; CHECK: k.0: 5 0 1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_early = icmp ult i32 %thread, 5
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.count(i32 1, i32 64, i1 %is_early)
  %all = call i1 @llvm.nvvm.barrier.cta.red.and.count(i32 1, i32 64, i1 %is_early)
  %any = call i1 @llvm.nvvm.barrier.cta.red.or.all(i32 1, i1 %is_early)
  store i32 %count, ptr %out
  %out.1 = getelementptr i32, ptr %out, i64 1
  store i1 %all, ptr %out.1
  %out.2 = getelementptr i32, ptr %out, i64 2
  store i1 %any, ptr %out.2
  ret void
}
