; Accesses that overlap, and lie part of a lane apart. The input's bytes count up from 0.
; RUN: %cuda %s overlap 'x16[9]' 'in:u8[32]=0..' | FileCheck %s
; CHECK: overlap.0: 1110 100f 1211 1413 1615 1817 1a19 1c1b 1e1d

; A misaligned pointer and a misaligned float keep their bits.
; RUN: %cuda %s copy 'u8[16]' 'in:u8[16]=1..' | FileCheck %s --check-prefix=COPY
; COPY: copy.0: 0 2 3 4 5 6 7 8 9 0 11 12 13 14 0 0

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @overlap(ptr noalias %out, ptr noalias %in) {
  %in15 = getelementptr i8, ptr %in, i64 15
  %in16 = getelementptr i8, ptr %in, i64 16
  %in19 = getelementptr i8, ptr %in, i64 19
  %in23 = getelementptr i8, ptr %in, i64 23
  %in27 = getelementptr i8, ptr %in, i64 27
  %first = load i16, ptr %in16, align 16
  %a = load <2 x i16>, ptr %in15, align 1
  %b = load <2 x i16>, ptr %in19, align 1
  %c = load <2 x i16>, ptr %in23, align 1
  %d = load <2 x i16>, ptr %in27, align 1
  %out1 = getelementptr i16, ptr %out, i64 1
  %out3 = getelementptr i16, ptr %out, i64 3
  %out5 = getelementptr i16, ptr %out, i64 5
  %out7 = getelementptr i16, ptr %out, i64 7
  store i16 %first, ptr %out, align 2
  store <2 x i16> %a, ptr %out1, align 2
  store <2 x i16> %b, ptr %out3, align 2
  store <2 x i16> %c, ptr %out5, align 2
  store <2 x i16> %d, ptr %out7, align 2
  ret void
}

define ptx_kernel void @copy(ptr %out, ptr %in) {
  %in1 = getelementptr i8, ptr %in, i64 1
  %in10 = getelementptr i8, ptr %in, i64 10
  %out1 = getelementptr i8, ptr %out, i64 1
  %out10 = getelementptr i8, ptr %out, i64 10
  %pointer = load ptr, ptr %in1, align 1
  %float = load float, ptr %in10, align 2
  store ptr %pointer, ptr %out1, align 1
  store float %float, ptr %out10, align 2
  ret void
}
