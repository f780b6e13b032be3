; Vectors of i1 and of odd integers, and the single instructions that take a detour.
; RUN: %cuda %s mask 'u32[3]' u8=5 u32=2 + lanes 'u32[2]' u32=4077 + carry 'u32[2]=4294967295,1' \
; RUN:   + to_bool 'u32[2]' f32=1 f32=0.5 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

define <4 x i1> @invert(<4 x i1> %mask) noinline {
  %inverted = xor <4 x i1> %mask, splat (i1 true)
  ret <4 x i1> %inverted
}

; CHECK: mask.0: 10 0 14
define ptx_kernel void @mask(ptr %out, i8 %byte, i32 %index) {
  %bits = trunc i8 %byte to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %inverted = call <4 x i1> @invert(<4 x i1> %mask)
  %lane = extractelement <4 x i1> %inverted, i32 %index
  %filled = insertelement <4 x i1> %inverted, i1 true, i32 %index
  %inverted.bits = bitcast <4 x i1> %inverted to i4
  %filled.bits = bitcast <4 x i1> %filled to i4
  %first = zext i4 %inverted.bits to i32
  %second = zext i1 %lane to i32
  %third = zext i4 %filled.bits to i32
  store i32 %first, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %second, ptr %out.1
  %out.2 = getelementptr i32, ptr %out, i32 2
  store i32 %third, ptr %out.2
  ret void
}

define <2 x i6> @swap(<2 x i6> %pair) noinline {
  %swapped = shufflevector <2 x i6> %pair, <2 x i6> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i6> %swapped
}

; 4077 is 63 * 64 + 45.
; CHECK: lanes.0: 63 45
define ptx_kernel void @lanes(ptr %out, i32 %word) {
  %bits = trunc i32 %word to i12
  %pair = bitcast i12 %bits to <2 x i6>
  %swapped = call <2 x i6> @swap(<2 x i6> %pair)
  %wide = zext <2 x i6> %swapped to <2 x i32>
  store <2 x i32> %wide, ptr %out
  ret void
}

; CHECK: carry.0: 1 0
define ptx_kernel void @carry(ptr %values) {
  %pair = load <2 x i32>, ptr %values
  %sum = call { <2 x i32>, <2 x i1> } @llvm.uadd.with.overflow.v2i32(<2 x i32> %pair, <2 x i32> %pair)
  %carries = extractvalue { <2 x i32>, <2 x i1> } %sum, 1
  %wide = zext <2 x i1> %carries to <2 x i32>
  store <2 x i32> %wide, ptr %values
  ret void
}

; CHECK: to_bool.0: 1 0
define ptx_kernel void @to_bool(ptr %out, float %one, float %half) {
  %true = fptoui float %one to i1
  %false = fptoui float %half to i1
  %first = zext i1 %true to i32
  %second = zext i1 %false to i32
  store i32 %first, ptr %out
  %out.1 = getelementptr i32, ptr %out, i32 1
  store i32 %second, ptr %out.1
  ret void
}
