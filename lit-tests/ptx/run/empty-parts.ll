; A parameter or a result of no size travels as a byte.
; RUN: %cuda %s outer u8=0 'u32[2]' u8=0 u32=20 | FileCheck %s
; CHECK: outer.1: 21 22
target triple = "nvptx64-nvidia-cuda"

@0 = global i32 1
@1 = global ptr @inner

define [0 x i64] @inner({ {}, [0 x i8] } %nothing, ptr byval({}) %copy, ptr %out, i32 %value) noinline {
  %step = load i32, ptr @0
  %next = add i32 %value, %step
  store i32 %next, ptr %out
  ret [0 x i64] zeroinitializer
}

define ptx_kernel void @outer({} %nothing, ptr %out, ptr byval({}) %copy, i32 %value) {
  call [0 x i64] @inner({ {}, [0 x i8] } zeroinitializer, ptr byval({}) null, ptr %out, i32 %value)
  %first = load i32, ptr %out
  %second = getelementptr i32, ptr %out, i32 1
  %callee = load volatile ptr, ptr @1
  call [0 x i64] %callee({ {}, [0 x i8] } poison, ptr byval({}) %copy, ptr %second, i32 %first)
  ret void
}
