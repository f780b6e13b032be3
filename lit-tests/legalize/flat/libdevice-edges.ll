; NVIDIA defines these for arguments for which their namesakes in OpenCL are undefined, or give something else.
; RUN: %drivers %s test 'x32[6]' x32=ab800003 x32=7fc00000 f32=-0.0 | FileCheck %s
; CHECK: test.0: 0280000f fd80000f 80000000 80000000 00000000 40000000
target triple = "nvptx64-nvidia-cuda"

declare i32 @__nv_umul24(i32, i32)
declare i32 @__nv_ilogbf(float)
declare i32 @__nv_double2int_rn(double)
declare float @__nv_saturatef(float)
declare float @__nv_fmaxf(float, float)

define ptx_kernel void @test(ptr %out, i32 %wide, float %nan, float %negative_zero) {
  %unsigned = call i32 @__nv_umul24(i32 %wide, i32 5)
  store i32 %unsigned, ptr %out
  %signed = call i32 @llvm.nvvm.mul24.i(i32 5, i32 %wide)
  %p1 = getelementptr i32, ptr %out, i64 1
  store i32 %signed, ptr %p1
  %exponent = call i32 @__nv_ilogbf(float %nan)
  %p2 = getelementptr i32, ptr %out, i64 2
  store i32 %exponent, ptr %p2
  %double = fpext float %nan to double
  %converted = call i32 @__nv_double2int_rn(double %double)
  %p3 = getelementptr i32, ptr %out, i64 3
  store i32 %converted, ptr %p3
  %clamped = call float @__nv_saturatef(float %negative_zero)
  %p4 = getelementptr i32, ptr %out, i64 4
  store float %clamped, ptr %p4
  %greater = call float @__nv_fmaxf(float %nan, float 2.0)
  %p5 = getelementptr i32, ptr %out, i64 5
  store float %greater, ptr %p5
  ret void
}
