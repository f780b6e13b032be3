; Bit counts on both drivers, with OpenCL.std and without.
; DEFINE: %{launch} = counts 'in:u64[]=0,1,0,0' 'u32[8]'
; RUN: %drivers %s %{launch} | FileCheck %s --match-full-lines
; RUN: llvm-spirv-rs %s --spirv-ext-inst=none -o %t.spv
; RUN: %intel %t.spv %{launch} | FileCheck %s --match-full-lines
target triple = "spir64"

; CHECK: counts.1: 199 135 64 5 5 5 16 200
define spir_kernel void @counts(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %all = load i256, ptr addrspace(1) %in, align 8
  %wide = trunc i256 %all to i200
  %inverse = xor i200 %wide, -1
  %none = trunc i256 %all to i5
  %ones = xor i5 %none, -1
  %short = trunc i256 %all to i16
  %zero = and i200 %wide, 1
  %c0 = call i200 @llvm.ctpop(i200 %inverse)
  %w0 = trunc i200 %c0 to i32
  %v0 = insertelement <8 x i32> poison, i32 %w0, i32 0
  %c1 = call i200 @llvm.ctlz(i200 %wide, i1 false)
  %w1 = trunc i200 %c1 to i32
  %v1 = insertelement <8 x i32> %v0, i32 %w1, i32 1
  %c2 = call i200 @llvm.cttz(i200 %wide, i1 false)
  %w2 = trunc i200 %c2 to i32
  %v2 = insertelement <8 x i32> %v1, i32 %w2, i32 2
  %c3 = call i5 @llvm.ctpop(i5 %ones)
  %w3 = zext i5 %c3 to i32
  %v3 = insertelement <8 x i32> %v2, i32 %w3, i32 3
  %c4 = call i5 @llvm.ctlz(i5 %none, i1 false)
  %w4 = zext i5 %c4 to i32
  %v4 = insertelement <8 x i32> %v3, i32 %w4, i32 4
  %c5 = call i5 @llvm.cttz(i5 %none, i1 false)
  %w5 = zext i5 %c5 to i32
  %v5 = insertelement <8 x i32> %v4, i32 %w5, i32 5
  %c6 = call i16 @llvm.ctlz(i16 %short, i1 false)
  %w6 = zext i16 %c6 to i32
  %v6 = insertelement <8 x i32> %v5, i32 %w6, i32 6
  %c7 = call i200 @llvm.cttz(i200 %zero, i1 false)
  %w7 = trunc i200 %c7 to i32
  %v7 = insertelement <8 x i32> %v6, i32 %w7, i32 7
  store <8 x i32> %v7, ptr addrspace(1) %out
  ret void
}
