; Each variable has the bytes that LLVM's layout gives it.
; RUN: %cuda %s show 'x32[14]' | FileCheck %s
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@triples = addrspace(1) global [2 x <3 x i16>] [<3 x i16> <i16 1, i16 2, i16 3>, <3 x i16> <i16 4, i16 5, i16 6>]
@small = addrspace(1) global { half, bfloat } { half -2.0, bfloat 1.0 }, align 4
@alone = addrspace(1) global half 0.5, align 4
@odd = addrspace(1) global [2 x i17] [i17 -1, i17 5]
@nibbles = addrspace(1) global <8 x i4> <i4 1, i4 2, i4 3, i4 4, i4 5, i4 6, i4 7, i4 -1>
@signalling = addrspace(1) global float 0x7FF0000020000000
@sparse = addrspace(1) global { half, [100 x i32], i32 } { half 1.0, [100 x i32] zeroinitializer, i32 7 }
@nothing = addrspace(1) global {} zeroinitializer
; The optimiser would split this one into a variable for each `half`.
@split = internal addrspace(1) global [2 x half] [half 3.0, half 4.0]

@numbers = addrspace(1) global [4 x i32] [i32 16, i32 17, i32 18, i32 19]
@addresses = addrspace(1) global <{ i8, i64, ptr, <2 x ptr addrspace(1)>, i64 }> <{
  i8 1,
  i64 sub (i64 ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @numbers, i64 12) to i64), i64 4),
  ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(1) @numbers to ptr), i64 -2),
  <2 x ptr addrspace(1)> <ptr addrspace(1) null, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i64 3)>,
  i64 sub (i64 ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @numbers, i64 12) to i64),
           i64 ptrtoint (ptr addrspace(1) @numbers to i64)) }>

define internal void @copy(ptr %out, i32 %at, ptr addrspace(1) %from, i64 %offset, i64 %bytes) {
  %to = getelementptr i32, ptr %out, i32 %at
  %source = getelementptr i8, ptr addrspace(1) %from, i64 %offset
  call void @llvm.memcpy.p0.p1.i64(ptr %to, ptr addrspace(1) %source, i64 %bytes, i1 false)
  ret void
}

; CHECK: show.0: {{(0x)?0*}}50004 {{(0x)?0*}}6 {{(0x)?}}3f80c000 {{(0x)?0*}}3800 {{(0x)?0*}}1ffff {{(0x)?0*}}5
; CHECK-SAME: {{^ (0x)?}}f7654321 {{(0x)?}}7f800001 {{(0x)?0*}}7 {{(0x)?0*}}12 {{(0x)?0*}}11 {{(0x)?0*}}13 {{(0x)?0*}}c {{(0x)?}}44004200
define ptx_kernel void @show(ptr %out) {
  call void @copy(ptr %out, i32 0, ptr addrspace(1) @triples, i64 8, i64 6)
  call void @copy(ptr %out, i32 2, ptr addrspace(1) @small, i64 0, i64 4)
  call void @copy(ptr %out, i32 3, ptr addrspace(1) @alone, i64 0, i64 2)
  call void @copy(ptr %out, i32 4, ptr addrspace(1) @odd, i64 0, i64 8)
  call void @copy(ptr %out, i32 6, ptr addrspace(1) @nibbles, i64 0, i64 4)
  call void @copy(ptr %out, i32 7, ptr addrspace(1) @signalling, i64 0, i64 4)
  call void @copy(ptr %out, i32 8, ptr addrspace(1) @sparse, i64 404, i64 4)

  %integer = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @addresses, i64 1), align 1
  %third = inttoptr i64 %integer to ptr addrspace(1)
  call void @copy(ptr %out, i32 9, ptr addrspace(1) %third, i64 0, i64 4)
  %generic = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @addresses, i64 9), align 1
  %before = addrspacecast ptr %generic to ptr addrspace(1)
  call void @copy(ptr %out, i32 10, ptr addrspace(1) %before, i64 12, i64 4)
  %lane = load ptr addrspace(1), ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @addresses, i64 25), align 1
  call void @copy(ptr %out, i32 11, ptr addrspace(1) %lane, i64 0, i64 4)
  call void @copy(ptr %out, i32 12, ptr addrspace(1) @addresses, i64 33, i64 4)

  %first = load half, ptr addrspace(1) @split
  %second = load half, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @split, i64 2)
  store half %second, ptr addrspace(1) @split
  store half %first, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @split, i64 2)
  %low = getelementptr half, ptr %out, i32 26
  %high = getelementptr half, ptr %out, i32 27
  store half %first, ptr %low
  store half %second, ptr %high
  ret void
}
