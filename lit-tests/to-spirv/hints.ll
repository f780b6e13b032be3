; RUN: %forward %s | FileCheck %s --implicit-check-not=MaxByteOffset
target triple = "spir64-unknown-unknown"

; `dereferenceable` gives no upper bound, so only a parameter that is seen to stay within it has a greatest offset.
; CHECK-DAG: OpDecorate %near MaxByteOffset 8
; CHECK-DAG: OpDecorate %near FuncParamAttr NoAlias
; CHECK-DAG: OpDecorate %far Alignment 16
; CHECK-DAG: OpDecorate %half FPFastMathMode NotNaN|AllowRecip
; CHECK: OpFunction %void DontInline
define internal spir_func void @hints(ptr noalias dereferenceable(8) %near, ptr align 16 dereferenceable(8) %far, i64 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
; CHECK: OpLoad %float %near Volatile|Aligned 2
  %value = load volatile float, ptr %near, align 2
  %half = fdiv nnan arcp float %value, 2.0
  %at = getelementptr float, ptr %far, i64 %i
; CHECK: OpStore %at %half Aligned|Nontemporal 4
  store float %half, ptr %at, !nontemporal !{i32 1}
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
; CHECK: OpLoopMerge %done %loop PartialCount 4
; CHECK-NEXT: OpBranchConditional %more %loop %done 9 1
  br i1 %more, label %loop, label %done, !llvm.loop !0, !prof !{!"branch_weights", i32 9, i32 1}
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
