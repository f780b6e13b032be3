; UNSUPPORTED: llvm-21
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

; Validators refuse these three in their direct untyped forms: a variable as a member, a step over pointers, a lifetime.
@number = addrspace(1) global i32 1
@table = addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @number]

define spir_func ptr addrspace(1) @entry(i64 %index) {
  %scratch = alloca i32
  call void @llvm.lifetime.start(ptr %scratch)
  %at = getelementptr ptr addrspace(1), ptr addrspace(1) @table, i64 %index
  %entry = load ptr addrspace(1), ptr addrspace(1) %at
  ret ptr addrspace(1) %entry
}
