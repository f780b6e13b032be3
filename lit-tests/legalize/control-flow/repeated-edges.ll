; Several edges to one phi go through one block, and a latch keeps its loop's hints.
; RUN: %legalize %s | FileCheck %s
; RUN: %forward %s
; CHECK: %i = phi i32 [ 0, %entry ], [ %next, %[[LATCH:[0-9]+]] ]{{$}}
; CHECK: [[LATCH]]:
; CHECK-NEXT: br label %loop, !llvm.loop
target triple = "spir64-unknown-unknown"

define spir_func i32 @count() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %loop ]
  %next = add i32 %i, 1
  switch i32 %next, label %done [ i32 1, label %loop
                                  i32 2, label %loop ], !llvm.loop !0
done:
  ret i32 %next
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
