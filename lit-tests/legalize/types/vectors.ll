; Lanes keep their order through shuffles, run-time indices, casts and bitcasts.

; RUN: %drivers %s test 'in:u32[5]=1..' u32=3 'u32[5]' 'x8[5]' 'f32[1]' | FileCheck %s --match-full-lines
; CHECK: test.2: 25 4 9 4 1
; CHECK: test.3: 91 10 21 13 11
; CHECK: test.4: 16

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, i32 %index, ptr addrspace(1) %words, ptr addrspace(1) %bytes, ptr addrspace(1) %float) {
  %x = load <5 x i32>, ptr addrspace(1) %in, align 4
  %squares = mul nsw <5 x i32> %x, %x
  %reversed = shufflevector <5 x i32> %x, <5 x i32> %squares, <5 x i32> <i32 9, i32 8, i32 7, i32 1, i32 0>
  %lane = extractelement <5 x i32> %x, i32 %index
  %inserted = insertelement <5 x i32> %reversed, i32 %lane, i32 %index
  %large = icmp eq <5 x i32> %inserted, splat (i32 16)
  %chosen = select <5 x i1> %large, <5 x i32> splat (i32 4), <5 x i32> %inserted
  store <5 x i32> %chosen, ptr addrspace(1) %words, align 4

  %nibbles = trunc <5 x i32> %chosen to <5 x i4>
  %ten = shufflevector <5 x i4> %nibbles, <5 x i4> <i4 0, i4 1, i4 2, i4 3, i4 0>,
                       <10 x i32> <i32 4, i32 0, i32 5, i32 6, i32 6, i32 7, i32 8, i32 6, i32 4, i32 4>
  %regrouped = bitcast <10 x i4> %ten to <2 x i20>
  store <2 x i20> %regrouped, ptr addrspace(1) %bytes, align 1

  %one = shufflevector <5 x i32> %squares, <5 x i32> poison, <1 x i32> <i32 3>
  %converted = uitofp <1 x i32> %one to <1 x float>
  store <1 x float> %converted, ptr addrspace(1) %float
  ret void
}
