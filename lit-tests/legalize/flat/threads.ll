; Special registers, barriers, launch bounds, and dynamic shared memory beside static.
; RUN: %drivers %s reverse --global 8 --local 4 'i32[8]' 'local[16]' + count --global 4 --local 4 'i32[]=1,0,5,7' \
; RUN:   | FileCheck %s
; RUN: %forward %s | FileCheck %s --check-prefix=SPIRV
; CHECK: reverse.0: 203 202 201 200 207 206 205 204
; CHECK-NEXT: count.0: 32 32 32 32
; SPIRV: OpExecutionMode %{{.*}} LocalSize 4 1 1
target triple = "nvptx64-nvidia-cuda"

@dynamic = external addrspace(3) global [0 x i32], align 4
@static = internal addrspace(3) global i32 undef, align 4

define internal ptr @element(i32 %index) {
  %p = getelementptr [0 x i32], ptr addrspacecast (ptr addrspace(3) @dynamic to ptr), i64 0, i32 %index
  ret ptr %p
}

define void @reverse(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %threads = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %start = mul i32 %block, %threads
  %id = add i32 %start, %thread
  %own = call ptr @element(i32 %thread)
  store i32 %id, ptr %own
  %hundreds = mul i32 %blocks, 100
  store i32 %hundreds, ptr addrspace(3) @static
  call void @llvm.nvvm.membar.cta()
  call void @llvm.nvvm.barrier0()
  %opposite = sub i32 3, %thread
  %other = call ptr @element(i32 %opposite)
  %x = load i32, ptr %other
  %y = load i32, ptr addrspace(3) @static
  %sum = add i32 %x, %y
  %p = getelementptr i32, ptr %out, i32 %id
  store i32 %sum, ptr %p
  ret void
}

define ptx_kernel void @count(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %p = getelementptr i32, ptr %out, i32 %thread
  %x = load i32, ptr %p
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %x)
  %any = call i32 @llvm.nvvm.barrier0.or(i32 %x)
  %all = call i32 @llvm.nvvm.barrier0.and(i32 %x)
  %tens = mul i32 %count, 10
  %twos = shl i32 %any, 1
  %partial = add i32 %tens, %twos
  %sum = add i32 %partial, %all
  store i32 %sum, ptr %p
  ret void
}

declare void @llvm.nvvm.barrier0()
declare i32 @llvm.nvvm.barrier0.popc(i32)
declare i32 @llvm.nvvm.barrier0.or(i32)
declare i32 @llvm.nvvm.barrier0.and(i32)

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @reverse, !"kernel", i32 1}
!1 = !{ptr @reverse, !"reqntidx", i32 4}
