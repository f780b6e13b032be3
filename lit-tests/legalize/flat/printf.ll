; RUN: %drivers %s test | FileCheck %s
; CHECK: -1 5000000000 2.5 text 100%
target triple = "nvptx64-nvidia-cuda"

@format = private constant [24 x i8] c"%d %llu %.1f %s 100%%\0A\00\00"
@text = private constant [5 x i8] c"text\00"

declare i32 @vprintf(ptr, ptr)

define ptx_kernel void @test() {
  %buffer = alloca { i32, i64, double, ptr }
  store i32 -1, ptr %buffer
  %second = getelementptr i8, ptr %buffer, i64 8
  store i64 5000000000, ptr %second
  %third = getelementptr i8, ptr %buffer, i64 16
  store double 2.5, ptr %third
  %fourth = getelementptr i8, ptr %buffer, i64 24
  store ptr @text, ptr %fourth
  call i32 @vprintf(ptr @format, ptr %buffer)
  ret void
}
