; A pointer of 32 bits keeps that size in memory, in arithmetic and in inline PTX.
; RUN: %cuda %s short 'u32[4]' | FileCheck %s
; CHECK: short.0: 7 99 8 7
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%link = type { ptr addrspace(3), i32 }
@cells = internal addrspace(3) global [4 x i32] undef
@links = internal addrspace(3) global [2 x %link] undef

define ptx_kernel void @short(ptr %out) {
  %cell = getelementptr i32, ptr addrspace(3) @cells, i64 4294967298
  store i32 7, ptr addrspace(3) %cell
  %second = getelementptr %link, ptr addrspace(3) @links, i32 1
  %beside = getelementptr %link, ptr addrspace(3) %second, i32 0, i32 1
  store volatile i32 99, ptr addrspace(3) %beside
  store volatile ptr addrspace(3) %cell, ptr addrspace(3) %second
  %link = load volatile %link, ptr addrspace(3) %second
  %pointer = extractvalue %link %link, 0
  %number = extractvalue %link %link, 1
  %value = load i32, ptr addrspace(3) %pointer
  %end = ptrtoint ptr addrspace(3) %second to i32
  %start = ptrtoint ptr addrspace(3) @links to i32
  %size = sub i32 %end, %start
  %again = call i32 asm sideeffect "ld.shared.u32 $0, [$1];", "=r,r,~{memory}"(ptr addrspace(3) %pointer)
  %a = insertvalue [4 x i32] poison, i32 %value, 0
  %b = insertvalue [4 x i32] %a, i32 %number, 1
  %c = insertvalue [4 x i32] %b, i32 %size, 2
  %d = insertvalue [4 x i32] %c, i32 %again, 3
  store [4 x i32] %d, ptr %out
  ret void
}
