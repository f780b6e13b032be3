; Packed dot products, whose sums wrap.
; DEFINE: %{launch} = dots 'x32[12]' u32=2164227843 u32=4269867765 u32=2147483392
; RUN: %cuda-vs-opencl %s %{launch} | FileCheck %s
; CHECK: dots.0: 8000015c 7fff835c 7fff805c 8001025c 7ff98bdd 80788edd 7ffb8bdd 807a8edd 7fc1fa85 7fc1fc85 7fbffa85 80bffc85

; RUN: %each-ptx %s PTX
; PTX-DAG: dp4a.u32.s32
; PTX-DAG: dp2a.hi.s32.u32
; RUN: %shader %s --spirv-version=1.5 | FileCheck %s --check-prefix=SHADER --implicit-check-not=GroupNonUniform
; SHADER: OpSDot
; SHADER-COUNT-2: OpSUDot
; SHADER: OpUDot
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @dots(ptr %out, i32 %a, i32 %b, i32 %c) {
  %r0 = call i32 @llvm.nvvm.idp4a.s.s(i32 %a, i32 %b, i32 %c)
  call void @put(ptr %out, i32 0, i32 %r0)
  %r1 = call i32 @llvm.nvvm.idp4a.s.u(i32 %a, i32 %b, i32 %c)
  call void @put(ptr %out, i32 1, i32 %r1)
  %r2 = call i32 @llvm.nvvm.idp4a.u.s(i32 %a, i32 %b, i32 %c)
  call void @put(ptr %out, i32 2, i32 %r2)
  %r3 = call i32 @llvm.nvvm.idp4a.u.u(i32 %a, i32 %b, i32 %c)
  call void @put(ptr %out, i32 3, i32 %r3)
  %r4 = call i32 @llvm.nvvm.idp2a.s.s(i32 %a, i32 %b, i1 false, i32 %c)
  call void @put(ptr %out, i32 4, i32 %r4)
  %r5 = call i32 @llvm.nvvm.idp2a.s.u(i32 %a, i32 %b, i1 false, i32 %c)
  call void @put(ptr %out, i32 5, i32 %r5)
  %r6 = call i32 @llvm.nvvm.idp2a.u.s(i32 %a, i32 %b, i1 false, i32 %c)
  call void @put(ptr %out, i32 6, i32 %r6)
  %r7 = call i32 @llvm.nvvm.idp2a.u.u(i32 %a, i32 %b, i1 false, i32 %c)
  call void @put(ptr %out, i32 7, i32 %r7)
  %r8 = call i32 @llvm.nvvm.idp2a.s.s(i32 %a, i32 %b, i1 true, i32 %c)
  call void @put(ptr %out, i32 8, i32 %r8)
  %r9 = call i32 @llvm.nvvm.idp2a.s.u(i32 %a, i32 %b, i1 true, i32 %c)
  call void @put(ptr %out, i32 9, i32 %r9)
  %r10 = call i32 @llvm.nvvm.idp2a.u.s(i32 %a, i32 %b, i1 true, i32 %c)
  call void @put(ptr %out, i32 10, i32 %r10)
  %r11 = call i32 @llvm.nvvm.idp2a.u.u(i32 %a, i32 %b, i1 true, i32 %c)
  call void @put(ptr %out, i32 11, i32 %r11)
  ret void
}

define internal void @put(ptr %out, i32 %index, i32 %value) {
  %place = getelementptr i32, ptr %out, i32 %index
  store i32 %value, ptr %place
  ret void
}
