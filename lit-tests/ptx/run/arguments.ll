; A struct with 16-byte alignment arrives whole, and variables that name each other are linked up.
; RUN: %cuda %s take 'u64[3]' u8=1 u64=7,0,8,9 | FileCheck %s
; CHECK: take.0: 9 9 42
target triple = "nvptx64-nvidia-cuda"

@first = internal global { ptr, i64 } { ptr @second, i64 42 }
@second = internal global ptr @first

define ptx_kernel void @take(ptr %out, i1 %flag, { i8, i128 } %pair) {
  %number = extractvalue { i8, i128 } %pair, 1
  %one = zext i1 %flag to i128
  %sum = add i128 %number, %one
  store i128 %sum, ptr %out
  %there = load volatile ptr, ptr @first
  %back = load volatile ptr, ptr %there
  %field = getelementptr i8, ptr %back, i64 8
  %answer = load i64, ptr %field
  %last = getelementptr i64, ptr %out, i64 2
  store i64 %answer, ptr %last
  ret void
}
