; Copies that overlap, or that state no alignment.
; RUN: %cuda %s overlap 'u8[12]=1..' u64=7 + unaligned 'u8[12]=1..' \
; RUN:   + between_spaces 'u8[4]=1..' u64=3 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: overlap.0: 1 1 2 3 4 5 6 7 9 10 11 12
define ptx_kernel void @overlap(ptr %bytes, i64 %count) {
  %next = getelementptr i8, ptr %bytes, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %bytes, i64 %count, i1 false)
  ret void
}

; CHECK: unaligned.0: 1 8 9 10 11 6 7 0 0 0 0 12
define ptx_kernel void @unaligned(ptr %bytes) {
  %to = getelementptr i8, ptr %bytes, i64 1
  %from = getelementptr i8, ptr %bytes, i64 7
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr %from, i8 0, i64 4, i1 false)
  ret void
}

@staged = internal addrspace(3) global [4 x i8] undef

; CHECK: between_spaces.0: 1 1 2 3
define ptx_kernel void @between_spaces(ptr %bytes, i64 %count) {
  %hidden = alloca ptr
  store volatile ptr %bytes, ptr %hidden
  %generic = load volatile ptr, ptr %hidden
  call void @llvm.memmove.p3.p0.i64(ptr addrspace(3) @staged, ptr %generic, i64 %count, i1 false)
  %next = getelementptr i8, ptr %generic, i64 1
  call void @llvm.memmove.p0.p3.i64(ptr %next, ptr addrspace(3) @staged, i64 %count, i1 false)
  ret void
}
