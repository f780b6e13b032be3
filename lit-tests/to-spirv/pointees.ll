; Pointees come from uses, through phis and memory. A use that disagrees gets a cast.
; RUN: %forward %s | FileCheck %s
target triple = "spir64-unknown-unknown"

; CHECK: %in = OpFunctionParameter %_ptr_CrossWorkgroup_float
; CHECK: %slot = OpVariable %_ptr_Function__ptr_CrossWorkgroup_float Function
; CHECK: %at = OpPhi %_ptr_CrossWorkgroup_float
; CHECK: %value = OpLoad %float %at
; CHECK: [[CAST:%[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_uint %at
; CHECK: OpStore [[CAST]] %uint_7
define spir_kernel void @walk(ptr addrspace(1) %in) {
entry:
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %in, ptr %slot
  %first = load ptr addrspace(1), ptr %slot
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %first, %entry ], [ %next, %loop ]
  %value = load float, ptr addrspace(1) %at
  store i32 7, ptr addrspace(1) %at
  %next = getelementptr i8, ptr addrspace(1) %at, i64 4
  %more = fcmp one float %value, 0.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A pointer to itself has no finite type.
; CHECK: %list = OpFunctionParameter
define internal spir_func ptr @circle(ptr %list) {
  store ptr %list, ptr %list
  %next = load ptr, ptr %list
  ret ptr %next
}
