; RUN: %forward %s --spirv-ext=-all,+SPV_INTEL_subgroups | FileCheck %s
; RUN: not llvm-spirv-rs %s --spirv-ext=+all --spirv-ext=-SPV_INTEL_subgroups -o %t 2>&1 | FileCheck %s --check-prefix=ERROR
; CHECK: OpExtension "SPV_INTEL_subgroups"
; ERROR: OpSubgroupShuffleINTEL needs the extension SPV_INTEL_subgroups
; ERROR-NEXT: in function: shuffle
; ERROR-NEXT: at: %moved = call
; ERROR-NEXT: help: pass --spirv-ext=+SPV_INTEL_subgroups
target triple = "spir64-unknown-unknown"

declare spir_func i32 @__spirv_SubgroupShuffleINTEL(i32, i32)
define spir_func i32 @shuffle(i32 %x) {
  %moved = call spir_func i32 @__spirv_SubgroupShuffleINTEL(i32 %x, i32 1)
  ret i32 %moved
}
