; As numba writes a module: typed pointers, and the intrinsics of NVIDIA's specification, which LLVM spells otherwise.
; RUN: %cuda-vs-opencl %s k --global 4 --local 4 'u32[4]' | FileCheck %s
; CHECK: k.0: 111 110 113 112
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1)

define void @k(i32* %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_odd = trunc i32 %t to i1
  %shuffled = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 15, i32 3, i32 %t, i32 1, i32 31)
  %ballot = call {i32, i1} @llvm.nvvm.vote.sync(i32 15, i32 3, i1 %is_odd)
  %any = call {i32, i1} @llvm.nvvm.vote.sync(i32 15, i32 1, i1 %is_odd)
  %neighbour = extractvalue {i32, i1} %shuffled, 0
  %odd_lanes = extractvalue {i32, i1} %ballot, 0
  %has_odd = extractvalue {i32, i1} %any, 1
  %hundred = select i1 %has_odd, i32 100, i32 0
  %part = add i32 %neighbour, %odd_lanes
  %sum = add i32 %part, %hundred
  %own = getelementptr i32, i32* %out, i32 %t
  store i32 %sum, i32* %own
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (i32*)* @k, !"kernel", i32 1}
