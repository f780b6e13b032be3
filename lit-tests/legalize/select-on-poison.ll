; A select on poison is harmless, and stays so when it becomes a branch.
; RUN: %legalize %s | FileCheck %s
; CHECK: %next = add i32 %x, 1
; CHECK: br i1 %grew
target triple = "spir64-unknown-unknown"

define spir_func [9 x i32] @pick(i32 %x, [9 x i32] %a, [9 x i32] %b) {
  %next = add nsw i32 %x, 1
  %grew = icmp sgt i32 %next, %x
  %picked = select i1 %grew, [9 x i32] %a, [9 x i32] %b
  ret [9 x i32] %picked
}
