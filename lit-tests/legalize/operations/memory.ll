; Filling and moving memory, at constant and run-time lengths, and masked accesses.
; UNSUPPORTED: llvm-21
; RUN: %drivers %s fill 'u8[16]=1..' u64=11 + fill 'u8[16]=1..' u64=0 + up 'u8[16]=1..' u64=10 \
; RUN:   + down 'u8[16]=1..' u64=10 + short 'u8[16]=1..' + pattern 'u16[4]' u64=3 \
; RUN:   + masked 'i32[8]=1..' u8=5 + packed 'i32[8]=1..' u8=10 | FileCheck %s --match-full-lines
target triple = "spir64"

; CHECK: fill.0: 7 7 7 7 7 7 7 7 7 7 7 12 13 14 15 16
; CHECK: fill.0: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
define spir_kernel void @fill(ptr addrspace(1) %p, i64 %n) {
  call void @llvm.memset(ptr addrspace(1) align 4 %p, i8 7, i64 %n, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) null, ptr addrspace(1) %p, i64 0, i1 false)
  ret void
}

; CHECK: up.0: 1 2 3 4 1 2 3 4 5 6 7 8 9 10 15 16
define spir_kernel void @up(ptr addrspace(1) %p, i64 %n) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4
  %generic = addrspacecast ptr addrspace(1) %q to ptr addrspace(4)
  call void @llvm.memmove(ptr addrspace(4) align 4 %generic, ptr addrspace(1) align 4 %p, i64 %n, i1 false)
  ret void
}

; CHECK: down.0: 5 6 7 8 9 10 11 12 13 14 11 12 13 14 15 16
define spir_kernel void @down(ptr addrspace(1) %p, i64 %n) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4
  call void @llvm.memmove(ptr addrspace(1) align 4 %p, ptr addrspace(1) align 4 %q, i64 %n, i1 false)
  ret void
}

; CHECK: short.0: 0 0 0 4 1 2 3 4 5 6 7 12 13 14 15 16
define spir_kernel void @short(ptr addrspace(1) %p) {
  %seven = getelementptr i8, ptr addrspace(1) %p, i64 7
  %q = call ptr addrspace(1) @llvm.ptrmask(ptr addrspace(1) %seven, i64 -4)
  call void @llvm.memmove(ptr addrspace(1) align 4 %q, ptr addrspace(1) align 4 %p, i32 7, i1 false)
  call void @llvm.memset.inline(ptr addrspace(1) align 2 %p, i8 0, i64 3, i1 true)
  ret void
}

; CHECK: pattern.0: 258 258 258 0
define spir_kernel void @pattern(ptr addrspace(1) %p, i64 %n) {
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 2 %p, i16 258, i64 %n, i1 false)
  ret void
}

; The lanes that are off hold null pointers.
; CHECK: masked.0: 9 2 3 4 1 6 3 8
define spir_kernel void @masked(ptr addrspace(1) %p, i8 %bits) {
  %nibble = trunc i8 %bits to i4
  %mask = bitcast i4 %nibble to <4 x i1>
  %each = getelementptr i32, ptr addrspace(1) %p, <4 x i64> <i64 0, i64 1, i64 2, i64 3>
  %some = select <4 x i1> %mask, <4 x ptr addrspace(1)> %each, <4 x ptr addrspace(1)> zeroinitializer
  %values = call <4 x i32> @llvm.masked.gather(<4 x ptr addrspace(1)> align 4 %some, <4 x i1> %mask, <4 x i32> splat (i32 9))
  %q = getelementptr i32, ptr addrspace(1) %p, i64 4
  call void @llvm.masked.store(<4 x i32> %values, ptr addrspace(1) align 16 %q, <4 x i1> %mask)
  %passed = extractelement <4 x i32> %values, i32 1
  store i32 %passed, ptr addrspace(1) %p
  ret void
}

; CHECK: packed.0: 1 2 3 4 0 1 0 2
define spir_kernel void @packed(ptr addrspace(1) %p, i8 %bits) {
  %nibble = trunc i8 %bits to i4
  %mask = bitcast i4 %nibble to <4 x i1>
  %copy = alloca <4 x i32>
  %first = load <4 x i32>, ptr addrspace(1) %p
  store <4 x i32> %first, ptr %copy
  %values = call <4 x i32> @llvm.masked.expandload(ptr %copy, <4 x i1> %mask, <4 x i32> zeroinitializer)
  %q = getelementptr i32, ptr addrspace(1) %p, i64 4
  store <4 x i32> %values, ptr addrspace(1) %q
  ret void
}
