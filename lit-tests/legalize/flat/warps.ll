; Shuffles within segments of a warp, and votes.
; RUN: %drivers %s shuffles --global 32 --local 32 'i32[32]' + votes --global 32 --local 32 'x32[32]' | FileCheck %s
; Each result has two digits for each of down 2 of 8, up 1 of 32, butterfly 3, and lane 5 of 16.
; CHECK: shuffles.0: 2000305 3000205 4010105 5020005 6030705 7040605 6050505 7060405 10071105 {{.*}} 31302821{{$}}
; CHECK-NEXT: votes.0: {{(0x)?}}aaaaaaab {{(0x)?}}aaaaaaab
target triple = "nvptx64-nvidia-cuda"

define internal i32 @append(i32 %digits, i32 %two) {
  %shifted = mul i32 %digits, 100
  %sum = add i32 %shifted, %two
  ret i32 %sum
}

define ptx_kernel void @shuffles(ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %down = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %lane, i32 2, i32 u0x181f)
  %up = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 -1, i32 %lane, i32 1, i32 0)
  %across = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %lane, i32 3, i32 31)
  %fifth = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %lane, i32 5, i32 u0x101f)
  %a = call i32 @append(i32 %down, i32 %up)
  %b = call i32 @append(i32 %a, i32 %across)
  %c = call i32 @append(i32 %b, i32 %fifth)
  %p = getelementptr i32, ptr %out, i32 %lane
  store i32 %c, ptr %p
  ret void
}

define ptx_kernel void @votes(ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %odd = trunc i32 %lane to i1
  %ballot = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %odd)
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %odd)
  %all = call i1 @llvm.nvvm.vote.all.sync(i32 -1, i1 %odd)
  %some = xor i1 %any, %all
  %bit = zext i1 %some to i32
  %result = or i32 %ballot, %bit
  %p = getelementptr i32, ptr %out, i32 %lane
  store i32 %result, ptr %p
  ret void
}
