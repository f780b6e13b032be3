; Maths on both drivers, with results that OpenCL defines exactly.
; RUN: %drivers %s maths 'f32[]=1e30,3.3,-2.5,3,nan,0,0,0,0,0,0,0' 'i32[]=-3,0,0,0,0' \
; RUN:   + halves 'x16[]=4400,4880,7bff,429a' | FileCheck %s --match-full-lines
target triple = "spir64"

; CHECK: maths.0: 2.6134577 -2 -0.5 0.037037037 0.375 inf 3 1.5 0.75 -2 -3 3
; CHECK: maths.1: -3 2147483647 0 -3 2
define spir_kernel void @maths(ptr addrspace(1) %floats, ptr addrspace(1) %ints) {
  %in = load <8 x float>, ptr addrspace(1) %floats, align 4
  %huge = extractelement <8 x float> %in, i32 0
  %divisor = extractelement <8 x float> %in, i32 1
  %tie = extractelement <8 x float> %in, i32 2
  %three = extractelement <8 x float> %in, i32 3
  %nan = extractelement <8 x float> %in, i32 4
  %n = load i32, ptr addrspace(1) %ints

  %f0 = frem float %huge, %divisor
  %f1 = call float @llvm.roundeven(float %tie)
  %parts = call {float, float} @llvm.modf(float %tie)
  %f2 = extractvalue {float, float} %parts, 0
  %f3 = call float @llvm.powi(float %three, i32 %n)
  %f4 = call float @llvm.ldexp(float %three, i32 %n)
  %f5 = call float @llvm.ldexp(float %three, i64 4294967296)
  %f6 = call float @llvm.minnum(float %nan, float %three)
  %f7 = call float @llvm.fmuladd(float %three, float -0.5, float %three)
  %split = call {float, i32} @llvm.frexp(float %three)
  %f8 = extractvalue {float, i32} %split, 0
  %five = shufflevector <8 x float> %in, <8 x float> poison, <5 x i32> <i32 0, i32 0, i32 0, i32 0, i32 2>
  %ceilings = call <5 x float> @llvm.ceil(<5 x float> %five)
  %f9 = extractelement <5 x float> %ceilings, i32 4
  %f10 = call float @llvm.copysign(float %three, float %tie)
  %f11 = call float @llvm.fabs(float %f10)
  %f0.at = getelementptr float, ptr addrspace(1) %floats, i64 0
  store float %f0, ptr addrspace(1) %f0.at
  %f1.at = getelementptr float, ptr addrspace(1) %floats, i64 1
  store float %f1, ptr addrspace(1) %f1.at
  %f2.at = getelementptr float, ptr addrspace(1) %floats, i64 2
  store float %f2, ptr addrspace(1) %f2.at
  %f3.at = getelementptr float, ptr addrspace(1) %floats, i64 3
  store float %f3, ptr addrspace(1) %f3.at
  %f4.at = getelementptr float, ptr addrspace(1) %floats, i64 4
  store float %f4, ptr addrspace(1) %f4.at
  %f5.at = getelementptr float, ptr addrspace(1) %floats, i64 5
  store float %f5, ptr addrspace(1) %f5.at
  %f6.at = getelementptr float, ptr addrspace(1) %floats, i64 6
  store float %f6, ptr addrspace(1) %f6.at
  %f7.at = getelementptr float, ptr addrspace(1) %floats, i64 7
  store float %f7, ptr addrspace(1) %f7.at
  %f8.at = getelementptr float, ptr addrspace(1) %floats, i64 8
  store float %f8, ptr addrspace(1) %f8.at
  %f9.at = getelementptr float, ptr addrspace(1) %floats, i64 9
  store float %f9, ptr addrspace(1) %f9.at
  %f10.at = getelementptr float, ptr addrspace(1) %floats, i64 10
  store float %f10, ptr addrspace(1) %f10.at
  %f11.at = getelementptr float, ptr addrspace(1) %floats, i64 11
  store float %f11, ptr addrspace(1) %f11.at

  %i0 = call i32 @llvm.lround(float %tie)
  %i1 = call i32 @llvm.fptosi.sat(float %huge)
  %i2 = call i32 @llvm.fptoui.sat(float %nan)
  %wide = call i100 @llvm.fptosi.sat(float %f10)
  %i3 = trunc i100 %wide to i32
  %i4 = extractvalue {float, i32} %split, 1
  %i0.at = getelementptr i32, ptr addrspace(1) %ints, i64 0
  store i32 %i0, ptr addrspace(1) %i0.at
  %i1.at = getelementptr i32, ptr addrspace(1) %ints, i64 1
  store i32 %i1, ptr addrspace(1) %i1.at
  %i2.at = getelementptr i32, ptr addrspace(1) %ints, i64 2
  store i32 %i2, ptr addrspace(1) %i2.at
  %i3.at = getelementptr i32, ptr addrspace(1) %ints, i64 3
  store i32 %i3, ptr addrspace(1) %i3.at
  %i4.at = getelementptr i32, ptr addrspace(1) %ints, i64 4
  store i32 %i4, ptr addrspace(1) %i4.at
  ret void
}

; PoCL has no library functions on half.
; CHECK: halves.0: 4000 4200 4298 0000
define spir_kernel void @halves(ptr addrspace(1) %p) {
  %squares = load <2 x half>, ptr addrspace(1) %p
  %roots = call <2 x half> @llvm.sqrt(<2 x half> %squares)
  store <2 x half> %roots, ptr addrspace(1) %p
  %q = getelementptr <2 x half>, ptr addrspace(1) %p, i64 1
  %pair = load <2 x half>, ptr addrspace(1) %q
  %divisor = shufflevector <2 x half> %pair, <2 x half> poison, <2 x i32> <i32 1, i32 1>
  %rest = frem <2 x half> %pair, %divisor
  store <2 x half> %rest, ptr addrspace(1) %q
  ret void
}
