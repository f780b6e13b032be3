; RUN: %drivers %s handover --global 64 --local 64 'u32[1]' + kept --global 64 --local 64 'u32[2]' u32=1 | FileCheck %s
; RUN: %lavapipe %s leavers --global 64 --local 64 'u32[3]' u32=3 | FileCheck %s --check-prefix=LEAVERS
; RUN: %core %s leavers --global 64 --local 64 'u32[3]' u32=3 | FileCheck %s --check-prefix=LEAVERS
; RUN: llvm-extract --func=leavers --glob=words %s -o - | %legalize - --target=vulkan | FileCheck %s --check-prefix=ROUNDS
target triple = "nvptx64-nvidia-cuda"

@flag = addrspace(3) global i32 undef
@words = addrspace(3) global [64 x i32] undef

; One warp spins until the other has been through a warp operation.
; CHECK: handover.0: 7
define ptx_kernel void @handover(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store atomic i32 0, ptr addrspace(3) @flag monotonic, align 4
  call void @llvm.nvvm.barrier0()
  %waits = icmp ult i32 %t, 32
  br i1 %waits, label %spin, label %send
spin:
  %seen = load atomic i32, ptr addrspace(3) @flag acquire, align 4
  %is_unset = icmp eq i32 %seen, 0
  br i1 %is_unset, label %spin, label %received
received:
  store atomic i32 %seen, ptr %out monotonic, align 4
  ret void
send:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  store atomic i32 7, ptr addrspace(3) @flag release, align 4
  ret void
}

; PoCL would read the first shuffle's word again, after the second has replaced it.
; CHECK: kept.0: 1 30
define ptx_kernel void @kept(ptr %out, i32 %count) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %first = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 1, i32 5, i32 31)
  %second = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 30, i32 5, i32 31)
  %position = or i32 %t, %row
  %writes = icmp ult i32 %position, %count
  br i1 %writes, label %write, label %done
write:
  %next = getelementptr i32, ptr %out, i32 1
  store i32 %first, ptr %out
  store i32 %second, ptr %next
  br label %done
done:
  ret void
}

; A barrier does not wait for threads that have returned.
; LEAVERS: leavers.0: 2 1 0
; ROUNDS: warp.keys
define ptx_kernel void @leavers(ptr %out, i32 %count) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %stays = icmp ult i32 %t, %count
  br i1 %stays, label %work, label %done
work:
  %own = getelementptr i32, ptr addrspace(3) @words, i32 %t
  store i32 %t, ptr addrspace(3) %own
  call void @llvm.nvvm.barrier0()
  %mirror = sub i32 2, %t
  %other = getelementptr i32, ptr addrspace(3) @words, i32 %mirror
  %value = load i32, ptr addrspace(3) %other
  %at = getelementptr i32, ptr %out, i32 %t
  store i32 %value, ptr %at
  br label %done
done:
  ret void
}
