; RUN: %drivers %s test 'i32[6]' f32=-2.5 | FileCheck %s
; CHECK: test.0: -3 0 2 2 3 1
target triple = "nvptx64-nvidia-cuda"

declare i32 @__nv_float2int_rd(float)
declare i32 @__nv_float2uint_rn(float)
declare float @__nv_fabsf(float)
declare float @__nv_frexpf(float, ptr)
declare i32 @__nv_float_as_int(float)
declare i32 @__nv_popc(i32)
declare i32 @__nv_signbitf(float)

define ptx_kernel void @test(ptr %out, float %x) {
  %down = call i32 @__nv_float2int_rd(float %x)
  store i32 %down, ptr %out
  %clamped = call i32 @__nv_float2uint_rn(float %x)
  %p1 = getelementptr i32, ptr %out, i64 1
  store i32 %clamped, ptr %p1
  %size = call float @__nv_fabsf(float %x)
  %even = call i32 @llvm.nvvm.f2i.rn(float %size)
  %p2 = getelementptr i32, ptr %out, i64 2
  store i32 %even, ptr %p2
  %p3 = getelementptr i32, ptr %out, i64 3
  %fraction = call float @__nv_frexpf(float %x, ptr %p3)
  %bits = call i32 @__nv_float_as_int(float %x)
  %ones = call i32 @__nv_popc(i32 %bits)
  %p4 = getelementptr i32, ptr %out, i64 4
  store i32 %ones, ptr %p4
  %sign = call i32 @__nv_signbitf(float %fraction)
  %p5 = getelementptr i32, ptr %out, i64 5
  store i32 %sign, ptr %p5
  ret void
}
