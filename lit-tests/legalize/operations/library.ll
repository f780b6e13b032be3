; C's library, as compilers call it from flat-pointer modules.
; RUN: %drivers %s text 'in:u8[]=97,98,200,0,97,98,99,0' 'i64[4]' + maths 'f32[]=7.5,2' | FileCheck %s --match-full-lines
target triple = "nvptx64-nvidia-cuda"

; CHECK: text.1: 101 0 3 6
define ptx_kernel void @text(ptr %first, ptr %out) {
  %second = getelementptr i8, ptr %first, i64 4
  %order = call i32 @memcmp(ptr %first, ptr %second, i64 4)
  %same = call i32 @bcmp(ptr %first, ptr %second, i64 2)
  %length = call i64 @strlen(ptr %second)
  %found = call ptr @memchr(ptr %first, i32 99, i64 8)
  %end = ptrtoint ptr %found to i64
  %start = ptrtoint ptr %first to i64
  %index = sub i64 %end, %start
  %wide.order = sext i32 %order to i64
  %wide.same = sext i32 %same to i64
  %v0 = insertelement <4 x i64> poison, i64 %wide.order, i32 0
  %v1 = insertelement <4 x i64> %v0, i64 %wide.same, i32 1
  %v2 = insertelement <4 x i64> %v1, i64 %length, i32 2
  %v3 = insertelement <4 x i64> %v2, i64 %index, i32 3
  store <4 x i64> %v3, ptr %out, align 8
  ret void
}

; CHECK: maths.0: 1.5 7
define ptx_kernel void @maths(ptr %p) {
  %q = getelementptr float, ptr %p, i64 1
  %a = load float, ptr %p
  %b = load float, ptr %q
  %rest = call float @fmodf(float %a, float %b)
  store float %rest, ptr %p
  call float @modff(float %a, ptr %q)
  ret void
}

declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare i64 @strlen(ptr)
declare ptr @memchr(ptr, i32, i64)
declare float @fmodf(float, float)
declare float @modff(float, ptr)
