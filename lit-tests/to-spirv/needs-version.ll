; RUN: %forward %s | FileCheck %s
; RUN: not llvm-spirv-rs %s --spirv-max-version=1.2 -o %t 2>&1 | FileCheck %s --check-prefix=ERROR
; CHECK: Version: 1.3
; CHECK: OpCapability GroupNonUniform
; ERROR: OpGroupNonUniformElect needs SPIR-V 1.3, but the latest allowed is 1.2
; ERROR-NEXT: in function: first
; ERROR-NEXT: at: %elected = call
; ERROR-NEXT: help: pass --spirv-max-version=1.3
target triple = "spir64-unknown-unknown"

declare spir_func i1 @__spirv_GroupNonUniformElect(i32)
define spir_func i1 @first() {
  %elected = call spir_func i1 @__spirv_GroupNonUniformElect(i32 3)
  ret i1 %elected
}
