; CUDA's rules hold on both OpenCL drivers and on Vulkan, whose sub-groups have 8 lanes here.
; DEFINE: %{launches} = second_warp --global 64 --local 64 'u32[1]' \
; DEFINE:   + halves --global 32 --local 32 'u32[32]' + across_rows --global 8,4 --local 8,4 'u32[32]' \
; DEFINE:   + partial --global 35 --local 35 'x32[2]' + apart --global 4 --local 4 'u32[4]'
; RUN: %drivers %s %{launches} | FileCheck %s
; RUN: %core %s %{launches} | FileCheck %s

; A device with real warps gets its own operations, and no shared memory.
; RUN: llvm-extract --func=second_warp --func=halves %s -o %t.bc
; RUN: %shader %t.bc --device=+warps,+reconvergence | FileCheck %s --check-prefix=NATIVE --implicit-check-not='OpVariable {{.*}} Workgroup'
; NATIVE: MaximallyReconvergesKHR
; NATIVE: OpGroupNonUniformShuffle
target triple = "nvptx64-nvidia-cuda"

; Only one warp reaches the shuffles.
; CHECK: second_warp.0: 1520
define ptx_kernel void @second_warp(ptr %out) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_second = icmp uge i32 %t, 32
  br i1 %is_second, label %fold, label %done
fold:
  %value = phi i32 [%t, %entry], [%sum, %fold]
  %distance = phi i32 [16, %entry], [%nearer, %fold]
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %value, i32 %distance, i32 31)
  %sum = add i32 %value, %other
  %nearer = lshr i32 %distance, 1
  %is_last = icmp eq i32 %nearer, 0
  br i1 %is_last, label %write, label %fold
write:
  %ignored = atomicrmw umax ptr %out, i32 %sum monotonic
  br label %done
done:
  ret void
}

; Odd and even lanes reduce apart.
; CHECK: halves.0: 240 256 240 256
define ptx_kernel void @halves(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %parity = and i32 %t, 1
  %mask = shl i32 u0x55555555, %parity
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %t, i32 %mask)
  %at = getelementptr i32, ptr %out, i32 %t
  store i32 %sum, ptr %at
  ret void
}

; A warp takes four rows of eight.
; CHECK: across_rows.0: 31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0
define ptx_kernel void @across_rows(ptr %out) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %row = shl i32 %y, 3
  %t = add i32 %row, %x
  %mirrored = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %t, i32 31, i32 31)
  %at = getelementptr i32, ptr %out, i32 %t
  store i32 %mirrored, ptr %at
  ret void
}

; The last warp has three lanes.
; CHECK: partial.0: ffffffff 00000007
define ptx_kernel void @partial(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %warp = lshr i32 %t, 5
  %lanes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 true)
  %at = getelementptr i32, ptr %out, i32 %warp
  %ignored = atomicrmw or ptr %at, i32 %lanes monotonic
  ret void
}

; Lanes of one mask meet from two calls.
; CHECK: apart.0: 21 10 23 12
define ptx_kernel void @apart(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_odd = trunc i32 %t to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %twenties = add i32 %t, 20
  %from_even = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 15, i32 %twenties, i32 1, i32 31)
  br label %done
even:
  %tens = add i32 %t, 10
  %from_odd = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 15, i32 %tens, i32 1, i32 31)
  br label %done
done:
  %got = phi i32 [%from_even, %odd], [%from_odd, %even]
  %at = getelementptr i32, ptr %out, i32 %t
  store i32 %got, ptr %at
  ret void
}
