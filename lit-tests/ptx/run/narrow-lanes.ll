; Narrow lanes and halves keep their places in arguments and results, and packed structs their misalignment.
; RUN: %cuda %s lanes 'u8[4]' u8=3,4 + halves 'x16[2]' + packed 'u8[24]=0..' \
; RUN:   + inner 'u32[9]=0..' | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

%nested = type { <6 x i32>, { <4 x i8> } }

define <2 x i8> @swap(<2 x i8> %pair) noinline {
  %swapped = shufflevector <2 x i8> %pair, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %swapped
}

define %nested @wrap(<{ float, <2 x i8>, double }> %holder) noinline {
  %pair = extractvalue <{ float, <2 x i8>, double }> %holder, 1
  %twice = shufflevector <2 x i8> %pair, <2 x i8> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  %result = insertvalue %nested zeroinitializer, <4 x i8> %twice, 1, 0
  ret %nested %result
}

; CHECK: lanes.0: 4 4 3 3
define ptx_kernel void @lanes(ptr %out, <2 x i8> %pair) {
  %swapped = call <2 x i8> @swap(<2 x i8> %pair)
  %holder = insertvalue <{ float, <2 x i8>, double }> zeroinitializer, <2 x i8> %swapped, 1
  %result = call %nested @wrap(<{ float, <2 x i8>, double }> %holder)
  %twice = extractvalue %nested %result, 1, 0
  store <4 x i8> %twice, ptr %out, align 4
  ret void
}

define void @keep([2 x half] %pair, ptr %out) noinline {
  store [2 x half] %pair, ptr %out, align 2
  ret void
}

; CHECK: halves.0: 3e00 c000
define ptx_kernel void @halves(ptr %out) {
  call void @keep([2 x half] [half 1.5, half -2.0], ptr %out)
  ret void
}

; CHECK: packed.0: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 1 2 3 4 5 6 7 8
define ptx_kernel void @packed(ptr align 8 %bytes) {
  %whole = load <{ i8, i64 }>, ptr %bytes, align 8
  %end = getelementptr i8, ptr %bytes, i64 15
  store <{ i8, i64 }> %whole, ptr %end, align 1
  ret void
}

; CHECK: inner.0: 1 1 2
define ptx_kernel void @inner(ptr %words) {
  %second = getelementptr i32, ptr %words, i64 1
  %whole = load { <3 x float>, i32 }, ptr %second, align 4
  %vector = extractvalue { <3 x float>, i32 } %whole, 0
  %lane = extractelement <3 x float> %vector, i32 0
  store float %lane, ptr %words
  ret void
}
