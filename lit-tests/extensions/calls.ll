; DEFINE: %{on} = --spirv-ext=+SPV_INTEL_inline_assembly,+SPV_INTEL_function_pointers,+SPV_KHR_cooperative_matrix
; RUN: %forward %s %{on} | FileCheck %s
; RUN: %roundtrip %s %{on} --spirv-emit-function-ptr-addr-space | FileCheck %s --check-prefix=BACK
; RUN: %roundtrip %s %{on},+SPV_KHR_untyped_pointers | FileCheck %s --check-prefix=UNTYPED
target triple = "spir64-unknown-unknown"

; CHECK: OpDecorate %[[ASM:[0-9]+]] SideEffectsINTEL
; CHECK: %[[ASM]] = OpAsmINTEL %uint %{{.*}} "add $0, $1, $2" "=r,r,*m"
; CHECK: OpAsmCallINTEL %uint %[[ASM]]
; BACK: define spir_func i32 @assembly({{.*}}) addrspace(9)
; BACK: call i32 asm sideeffect "add $0, $1, $2", "=r,r,*m"(i32 %x, ptr elementtype(i8)
define spir_func i32 @assembly(i32 %x, ptr %p) {
  %y = call i32 asm sideeffect "add $0, $1, $2", "=r,r,*m"(i32 %x, ptr elementtype(i32) %p)
  ret i32 %y
}

; CHECK: OpAccessChain %_ptr_Function_float %matrix %index
; BACK: @_Z19__spirv_AccessChainP{{.*}}(ptr %matrix, i32 %index)
; UNTYPED: @_Z29__spirv_UntypedAccessChainKHRP{{.*}}(ptr %matrix, i32 %index)
define spir_func float @component(i32 %index) {
  %matrix = alloca target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)
  %address = call spir_func ptr @__spirv_AccessChain(ptr %matrix, i32 %index)
  %value = load float, ptr %address
  ret float %value
}

declare spir_func ptr @__spirv_AccessChain(ptr, i32)
