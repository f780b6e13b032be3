; RUN: %forward %s --spirv-ext=+SPV_KHR_untyped_pointers | FileCheck %s --implicit-check-not=OpBitcast
; RUN: %roundtrip %s --spirv-ext=+SPV_KHR_untyped_pointers | FileCheck %s --check-prefix=BACK
; CHECK: %slot = OpUntypedVariableKHR %{{.*}} Function %ulong
; CHECK: OpUntypedInBoundsPtrAccessChainKHR %{{.*}} %float %slot %ulong_1
; BACK: getelementptr inbounds float, ptr %slot, i64 1
target triple = "spir64-unknown-unknown"

define spir_func float @high(i64 %bits) {
  %slot = alloca i64
  store i64 %bits, ptr %slot
  %high = getelementptr inbounds float, ptr %slot, i64 1
  %value = load float, ptr %high
  ret float %value
}
