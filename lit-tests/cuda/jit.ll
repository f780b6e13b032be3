; As Triton writes a module: no triple, short pointers, and the words of LLVM 23.
; RUN: %drivers %s k --global 2 --local 2 'f32[6]=1..' local[16] | FileCheck %s
; RUN: llvm-ptx-rs %s --arch=sm_80 -o %t.ptx && assemble-ptx %t.ptx
; CHECK: k.0: 0.2 0.1 3 -inf 0.25 6
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"

@smem = external addrspace(3) global [0 x i8], align 16

define ptx_kernel void @k(ptr addrspace(1) %p) #0 {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr float, ptr addrspace(1) %p, i32 %t
  %value = load float, ptr addrspace(1) %own
  %tenth = fmul float %value, 1.000000e-01
  ; Two floats, and then two pointers of four bytes.
  %slot = getelementptr float, ptr addrspace(3) @smem, i32 %t
  store float %tenth, ptr addrspace(3) %slot
  %table = getelementptr i8, ptr addrspace(3) @smem, i32 8
  %entry = getelementptr ptr addrspace(3), ptr addrspace(3) %table, i32 %t
  store ptr addrspace(3) %slot, ptr addrspace(3) %entry
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %other = xor i32 %t, 1
  %other_entry = getelementptr i32, ptr addrspace(3) %table, i32 %other
  %other_slot = load ptr addrspace(3), ptr addrspace(3) %other_entry
  %swapped = load float, ptr addrspace(3) %other_slot
  store float %swapped, ptr addrspace(1) %own
  %is_second = trunc i32 %t to i1
  %special = select i1 %is_second, float f0x3E800000, float -inf
  %later = getelementptr float, ptr addrspace(1) %own, i32 3
  store float %special, ptr addrspace(1) %later
  ret void
}

attributes #0 = { nounwind denormal_fpenv(float: preservesign) "nvvm.reqntid"="2" }
