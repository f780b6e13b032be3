; A loop with a hint, over structs, with a constant table and a call.
; RUN: %forward %s | snapshot %S/Inputs/loop.spvasm
; RUN: %roundtrip %s | snapshot %S/Inputs/loop.roundtrip.ll

target triple = "spir64-unknown-unknown"

%struct.Point = type { i32, float }

@weights = internal addrspace(2) constant [2 x float] [float 0.5, float 2.0], align 4

define internal spir_func float @weight(i32 %kind) {
entry:
  %index = and i32 %kind, 1
  %address = getelementptr inbounds [2 x float], ptr addrspace(2) @weights, i32 0, i32 %index
  %weight = load float, ptr addrspace(2) %address, align 4
  ret float %weight
}

define spir_kernel void @scale(ptr addrspace(1) %points, i64 %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %kind.address = getelementptr inbounds %struct.Point, ptr addrspace(1) %points, i64 %i, i32 0
  %kind = load i32, ptr addrspace(1) %kind.address, align 4
  %weight = call spir_func float @weight(i32 %kind)
  %size.address = getelementptr inbounds %struct.Point, ptr addrspace(1) %points, i64 %i, i32 1
  store float %weight, ptr addrspace(1) %size.address, align 4
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
