; Read-only data is in the constant space, also where a pointer may lead to it or to a private variable.
; RUN: %core %s pick --global 3 'u8[3]' | FileCheck %s
; CHECK: pick.0: 99 6 7
; RUN: %forward %s --target=opencl-core | FileCheck %s --check-prefix=MODULE
; MODULE: Version: 1.0
; MODULE: OpVariable {{.*}} UniformConstant
target triple = "nvptx64-nvidia-cuda"

@table = private constant [3 x i8] c"\05\06\07"

define ptx_kernel void @pick(ptr %out) {
  %own = alloca i8
  store i8 99, ptr %own
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %t = add i32 %first, %thread
  %entry = getelementptr i8, ptr @table, i32 %t
  %is_first = icmp eq i32 %t, 0
  %from = select i1 %is_first, ptr %own, ptr %entry
  %value = load i8, ptr %from
  %to = getelementptr i8, ptr %out, i32 %t
  store i8 %value, ptr %to
  ret void
}
