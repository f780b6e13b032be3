; Each warp sums its threads' numbers by shuffles, and adds that atomically: to a total, and to a variable of its own.
; RUN: %cuda %s total --global 256 --local 128 'u32[2]' | FileCheck %s
; CHECK: total.0: 16256 16256
target triple = "nvptx64-nvidia-cuda"

define internal void @add(ptr %to, i32 %value) noinline {
  atomicrmw add ptr %to, i32 %value syncscope("device") acq_rel
  ret void
}

define ptx_kernel void @total(ptr %out) {
entry:
  %own = alloca i32
  store i32 0, ptr %own
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %step
step:
  %partial = phi i32 [ %thread, %entry ], [ %sum, %step ]
  %distance = phi i32 [ 16, %entry ], [ %half, %step ]
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %partial, i32 %distance, i32 31)
  %sum = add i32 %partial, %other
  %half = lshr i32 %distance, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %step, label %summed
summed:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %publish, label %end
publish:
  call void @add(ptr %out, i32 %sum)
  call void @add(ptr %own, i32 %sum)
  %kept = load i32, ptr %own
  %second = getelementptr i32, ptr %out, i64 1
  call void @add(ptr %second, i32 %kept)
  br label %end
end:
  ret void
}
