; The functions that kernels_device::runtime declares, other than atomics and fences.
target triple = "nvptx64-nvidia-cuda"

@__kernels_dynamic = external addrspace(3) global [0 x i8], align 16

define ptr @__kernels_dynamic_shared() alwaysinline {
  ret ptr addrspacecast (ptr addrspace(3) @__kernels_dynamic to ptr)
}

define void @__kernels_barrier() alwaysinline {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define i32 @__kernels_shuffle(i32 %value, i32 %lane) alwaysinline {
  %result = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %value, i32 %lane, i32 31)
  ret i32 %result
}

define i32 @__kernels_ballot(i32 %vote) alwaysinline {
  %bit = icmp ne i32 %vote, 0
  %result = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %bit)
  ret i32 %result
}

define i32 @__kernels_thread_in_block(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %result = call i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %result
}

define i32 @__kernels_block_size(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %result = call i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %result
}

define i32 @__kernels_block_in_grid(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %result = call i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %result
}

define i32 @__kernels_block_count(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %result = call i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %result
}

define internal i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z) alwaysinline {
  %is_x = icmp eq i32 %axis, 0
  %is_y = icmp eq i32 %axis, 1
  %other = select i1 %is_y, i32 %y, i32 %z
  %result = select i1 %is_x, i32 %x, i32 %other
  ret i32 %result
}
