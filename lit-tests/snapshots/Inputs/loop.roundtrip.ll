; ModuleID = '<stdin>'
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

%struct.Point = type { i32, float }

@weights = internal addrspace(2) constant [2 x float] [float 5.000000e-01, float 2.000000e+00], align 4

; Function Attrs: convergent nounwind
define internal spir_func float @weight(i32 %kind) #0 {
entry:
  %index = and i32 %kind, 1
  %address = getelementptr inbounds [2 x float], ptr addrspace(2) @weights, i32 0, i32 %index
  %weight = load float, ptr addrspace(2) %address, align 4
  ret float %weight
}

; Function Attrs: convergent nounwind
define spir_kernel void @scale(ptr addrspace(1) %points, i64 %count) #0 !kernel_arg_addr_space !5 !kernel_arg_access_qual !6 !kernel_arg_type !7 !kernel_arg_type_qual !8 !kernel_arg_base_type !7 !spirv.ParameterDecorations !9 {
entry:
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %kind.address = getelementptr inbounds %struct.Point, ptr addrspace(1) %points, i64 %i, i32 0
  %kind = load i32, ptr addrspace(1) %kind.address, align 4
  %weight = call spir_func float @weight(i32 %kind)
  %size.address = getelementptr inbounds %struct.Point, ptr addrspace(1) %points, i64 %i, i32 1
  store float %weight, ptr addrspace(1) %size.address, align 4
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %exit, !llvm.loop !10

exit:                                             ; preds = %loop
  ret void
}

attributes #0 = { convergent nounwind }

!opencl.enable.FP_CONTRACT = !{}
!spirv.MemoryModel = !{!0}
!spirv.Source = !{!1}
!opencl.spir.version = !{!2}
!opencl.used.extensions = !{!3}
!opencl.used.optional.core.features = !{!3}
!spirv.Generator = !{!4}

!0 = !{i32 2, i32 2}
!1 = !{i32 0, i32 0}
!2 = !{i32 1, i32 2}
!3 = !{}
!4 = !{i16 0, i16 0}
!5 = !{i32 1, i32 0}
!6 = !{!"none", !"none"}
!7 = !{!"struct Point*", !"long"}
!8 = !{!"", !""}
!9 = !{!3, !3}
!10 = distinct !{!10, !11}
!11 = !{!"llvm.loop.unroll.disable"}
