; ModuleID = '<stdin>'
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; Function Attrs: convergent nounwind
define spir_kernel void @saxpy(float %a, ptr addrspace(1) readonly align 4 captures(none) %x, ptr addrspace(1) align 4 captures(none) %y) #0 !spirv.ParameterDecorations !5 !kernel_arg_addr_space !11 !kernel_arg_access_qual !12 !kernel_arg_type !13 !kernel_arg_type_qual !14 !kernel_arg_base_type !13 {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %0 = getelementptr inbounds nuw float, ptr addrspace(1) %x, i64 %call.i
  %1 = load float, ptr addrspace(1) %0, align 4
  %2 = getelementptr inbounds nuw float, ptr addrspace(1) %y, i64 %call.i
  %3 = load float, ptr addrspace(1) %2, align 4
  %4 = call spir_func float @_Z3madfff(float %a, float %1, float %3)
  store float %4, ptr addrspace(1) %2, align 4
  ret void
}

; Function Attrs: alwaysinline convergent nounwind
define spir_func void @__clang_ocl_kern_imp_saxpy(float %a, ptr addrspace(1) readonly align 4 captures(none) %x, ptr addrspace(1) align 4 captures(none) %y) #1 !spirv.ParameterDecorations !5 {
entry:
  %call = call spir_func i64 @_Z13get_global_idj(i32 0)
  %0 = getelementptr inbounds nuw float, ptr addrspace(1) %x, i64 %call
  %1 = load float, ptr addrspace(1) %0, align 4
  %2 = getelementptr inbounds nuw float, ptr addrspace(1) %y, i64 %call
  %3 = load float, ptr addrspace(1) %2, align 4
  %4 = call spir_func float @_Z3madfff(float %a, float %1, float %3)
  store float %4, ptr addrspace(1) %2, align 4
  ret void
}

; Function Attrs: nounwind willreturn memory(none)
declare spir_func i64 @_Z13get_global_idj(i32) #2

; Function Attrs: nounwind willreturn memory(none)
declare spir_func float @_Z3madfff(float, float, float) #2

attributes #0 = { convergent nounwind }
attributes #1 = { alwaysinline convergent nounwind }
attributes #2 = { nounwind willreturn memory(none) }

!opencl.enable.FP_CONTRACT = !{}
!spirv.MemoryModel = !{!0}
!spirv.Source = !{!1}
!opencl.spir.version = !{!2}
!opencl.ocl.version = !{!2}
!opencl.used.extensions = !{!3}
!opencl.used.optional.core.features = !{!3}
!spirv.Generator = !{!4}

!0 = !{i32 2, i32 2}
!1 = !{i32 3, i32 102000}
!2 = !{i32 1, i32 2}
!3 = !{}
!4 = !{i16 0, i16 0}
!5 = !{!3, !6, !10}
!6 = !{!7, !8, !9}
!7 = !{i32 38, i32 6}
!8 = !{i32 44, i32 4}
!9 = !{i32 38, i32 5}
!10 = !{!8, !9}
!11 = !{i32 0, i32 1, i32 1}
!12 = !{!"none", !"none", !"none"}
!13 = !{!"float", !"float*", !"float*"}
!14 = !{!"", !"", !""}
