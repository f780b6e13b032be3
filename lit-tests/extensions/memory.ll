; The masked intrinsics have LLVM 22's arguments.
; UNSUPPORTED: llvm-21
; DEFINE: %{on} = --spirv-ext=+SPV_INTEL_memory_access_aliasing,+SPV_INTEL_cache_controls,+SPV_INTEL_masked_gather_scatter
; RUN: %forward %s %{on} | FileCheck %s
; RUN: %roundtrip %s %{on} | FileCheck %s --check-prefix=BACK
; RUN: %forward %s | FileCheck %s --check-prefix=OFF --implicit-check-not=INTEL
; OFF: OpMemoryModel
target triple = "spir64-unknown-unknown"

; CHECK: %[[DOMAIN:[0-9]+]] = OpAliasDomainDeclINTEL
; CHECK-NEXT: %[[SCOPE:[0-9]+]] = OpAliasScopeDeclINTEL %[[DOMAIN]]
; CHECK-NEXT: %[[LIST:[0-9]+]] = OpAliasScopeListDeclINTEL %[[SCOPE]]
; CHECK: OpDecorate %[[OWN:[0-9]+]] CacheControlLoadINTEL 1 StreamingINTEL
; CHECK: OpLoad %uint %{{.*}} Aligned|AliasScopeINTELMask 4 %[[LIST]]
; CHECK: OpStore %{{.*}} %x Aligned|NoAliasINTELMask 4 %[[LIST]]
; BACK: load i32, {{.*}} !alias.scope ![[LIST:[0-9]+]]
; BACK: store i32 %x, {{.*}} !noalias ![[LIST]]
define spir_func void @scoped(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %x = load i32, ptr addrspace(1) %from, !alias.scope !0
  %next = getelementptr nuw i32, ptr addrspace(1) %to, i64 1
  store i32 %x, ptr addrspace(1) %next, !noalias !0
  ret void
}

; The control is for one access alone.
; CHECK: %[[OWN]] = OpPtrAccessChain %{{.*}} %both %uint_0
; CHECK-NEXT: %first = OpLoad %uint %[[OWN]]
; CHECK-NEXT: %second = OpLoad %uint %both
define spir_func i32 @cached(ptr addrspace(1) %base) {
  %both = getelementptr i32, ptr addrspace(1) %base, i64 1
  %first = load i32, ptr addrspace(1) %both, !spirv.DecorationCacheControlINTEL !3
  %second = load i32, ptr addrspace(1) %both
  ret i32 %second
}

; CHECK: OpMaskedGatherINTEL %v2float %{{.*}} 4 %mask
; CHECK: OpMaskedScatterINTEL %lanes %{{.*}} 2 %mask
; BACK: @llvm.masked.gather.v2f32.v2p1(<2 x ptr addrspace(1)> align 4
; BACK: @llvm.masked.scatter.v2f32.v2p4(<2 x float> %lanes, <2 x ptr addrspace(4)> align 2
define spir_func void @gathered(ptr addrspace(1) %base, <2 x i64> %offsets, <2 x i1> %mask) {
  %global = getelementptr float, ptr addrspace(1) %base, <2 x i64> %offsets
  %lanes = call <2 x float> @llvm.masked.gather(<2 x ptr addrspace(1)> align 4 %global, <2 x i1> %mask, <2 x float> zeroinitializer)
  %generic = addrspacecast <2 x ptr addrspace(1)> %global to <2 x ptr addrspace(4)>
  call void @llvm.masked.scatter(<2 x float> %lanes, <2 x ptr addrspace(4)> align 2 %generic, <2 x i1> %mask)
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!{i32 6442, i32 1, i32 2, i32 0}}
