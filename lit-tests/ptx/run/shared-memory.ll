; Dynamic shared memory stays apart from static, and either may be written through a generic address.
; RUN: %cuda %s mirror --global 8 --local 4 'u32[8]=1..' 'local[16]' | FileCheck %s
; CHECK: mirror.0: 404 303 202 101 808 707 606 505
; RUN: %each-ptx %s PTX
; PTX-DAG: .extern .shared .align 16 .b8 dynamic[];
; PTX-DAG: {{^[[:space:]]*}}.shared .align 4 .b8 fixed[16];
target triple = "nvptx64-nvidia-cuda"

@fixed = internal addrspace(3) global [4 x i32] undef
@dynamic = external addrspace(3) global [0 x i32]

define internal void @put(ptr %array, i32 %index, i32 %value) noinline {
  %at = getelementptr i32, ptr %array, i32 %index
  store i32 %value, ptr %at
  ret void
}

define ptx_kernel void @mirror(ptr %values) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %own = getelementptr [4 x i32], ptr %values, i32 %block, i32 %thread
  %value = load i32, ptr %own
  %scaled = mul i32 %value, 100
  call void @put(ptr addrspacecast (ptr addrspace(3) @fixed to ptr), i32 %thread, i32 %value)
  call void @put(ptr addrspacecast (ptr addrspace(3) @dynamic to ptr), i32 %thread, i32 %scaled)
  call void @llvm.nvvm.barrier0()
  %other = sub i32 3, %thread
  %in_fixed = getelementptr i32, ptr addrspace(3) @fixed, i32 %other
  %in_dynamic = getelementptr i32, ptr addrspace(3) @dynamic, i32 %other
  %first = load i32, ptr addrspace(3) %in_fixed
  %second = load i32, ptr addrspace(3) %in_dynamic
  %sum = add i32 %first, %second
  store i32 %sum, ptr %own
  ret void
}

declare void @llvm.nvvm.barrier0()
