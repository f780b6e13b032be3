; RUN: %forward %s --spirv-ext=+all,-SPV_KHR_untyped_pointers | FileCheck %s
; RUN: %roundtrip %s --spirv-ext=+all | FileCheck %s --check-prefix=BACK
; RUN: sed 's/"176"/"0"/' %s > %t.ll
; RUN: %forward %t.ll | FileCheck %s --check-prefix=OFF --implicit-check-not=INTEL --implicit-check-not=ALTERA
; OFF: OpMemoryModel
target triple = "spir64-unknown-unknown"

; CHECK-DAG: OpExecutionMode %tuned MaxWorkgroupSizeINTEL 32 2 1
; CHECK-DAG: OpExecutionMode %tuned SharedLocalMemorySizeINTEL 512
; CHECK-DAG: OpExecutionMode %tuned RoundingModeRTZ 32
; CHECK-DAG: OpExecutionMode %tuned DenormPreserve 32
; CHECK-DAG: OpExecutionMode %tuned DenormFlushToZero 64
; CHECK-DAG: OpDecorate %state GlobalVariableOffsetINTEL 64
; CHECK-DAG: OpDecorate %buffer BufferLocationALTERA 3
; CHECK-DAG: OpDecorate %helper ReferencedIndirectlyINTEL
; CHECK-DAG: OpDecorate %helper StallEnableALTERA
; CHECK-DAG: OpDecorate %bank NumbanksALTERA 4
; CHECK: OpLoopMerge %done %loop InitiationIntervalALTERA|NoFusionALTERA 3

; BACK: @tuned({{.*}} !max_work_group_size ![[SIZE:[0-9]+]]
; BACK: @helper() {{.*}} !stall_enable
; BACK-DAG: "VCByteOffset"="64" "VCGlobalVariable"
; BACK-DAG: "VCFloatControl"="176" "VCFunction" "VCSLMSize"="512"
; BACK-DAG: "VCFunction" "referenced-indirectly"
; BACK-DAG: ![[SIZE]] = !{i32 32, i32 2, i32 1}
; BACK-DAG: !{!"llvm.loop.ii.count", i32 3}
; BACK-DAG: !{!"llvm.loop.fusion.disable"}
@state = addrspace(1) global i32 0 #0
@note = private constant [13 x i8] c"{numbanks:4}\00", section "llvm.metadata"

define spir_kernel void @tuned(ptr addrspace(1) %buffer, i32 %n) #1 !max_work_group_size !0 !kernel_arg_buffer_location !1 {
entry:
  %bank = alloca [8 x i32]
  call void @llvm.var.annotation(ptr %bank, ptr @note, ptr poison, i32 0, ptr null)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !3
done:
  ret void
}

define spir_func void @helper() #2 !stall_enable !2 {
  ret void
}

attributes #0 = { "VCGlobalVariable" "VCByteOffset"="64" }
attributes #1 = { "VCFunction" "VCSLMSize"="512" "VCFloatControl"="176" }
attributes #2 = { "VCFunction" "referenced-indirectly" }
!0 = !{i32 32, i32 2}
!1 = !{i32 3, i32 -1}
!2 = !{i32 1}
!3 = distinct !{!3, !{!"llvm.loop.ii.count", i32 3}, !{!"llvm.loop.fusion.disable"}}
