; ModuleID = '<stdin>'
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; Function Attrs: convergent nounwind
define spir_kernel void @accumulate(ptr addrspace(1) %limbs, i64 %addend) #0 !kernel_arg_addr_space !5 !kernel_arg_access_qual !6 !kernel_arg_type !7 !kernel_arg_type_qual !8 !kernel_arg_base_type !7 !spirv.ParameterDecorations !9 {
entry:
  %low = load i64, ptr addrspace(1) %limbs, align 8
  %0 = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %low, i64 %addend)
  %1 = extractvalue { i64, i1 } %0, 0
  %2 = extractvalue { i64, i1 } %0, 1
  store i64 %1, ptr addrspace(1) %limbs, align 8
  %3 = getelementptr inbounds nuw i64, ptr addrspace(1) %limbs, i64 1
  %high = load i64, ptr addrspace(1) %3, align 8
  %one = select i1 %2, i64 1, i64 0
  %raised = add i64 %high, %one
  store i64 %raised, ptr addrspace(1) %3, align 8
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64) #1

attributes #0 = { convergent nounwind }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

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
!7 = !{!"long*", !"long"}
!8 = !{!"", !""}
!9 = !{!3, !3}
