; A two-limb addition, which uses SPIR-V's carry instruction and comes back as the intrinsic.
; RUN: %forward %s | snapshot %S/Inputs/carry.spvasm
; RUN: %if !llvm-21 %{ %roundtrip %s | snapshot %S/Inputs/carry.roundtrip.ll %}

target triple = "spir64-unknown-unknown"

define spir_kernel void @accumulate(ptr addrspace(1) %limbs, i64 %addend) {
entry:
  %low = load i64, ptr addrspace(1) %limbs, align 8
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %low, i64 %addend)
  %sum = extractvalue { i64, i1 } %pair, 0
  %carry = extractvalue { i64, i1 } %pair, 1
  store i64 %sum, ptr addrspace(1) %limbs, align 8
  %high.address = getelementptr inbounds nuw i64, ptr addrspace(1) %limbs, i64 1
  %high = load i64, ptr addrspace(1) %high.address, align 8
  %one = zext i1 %carry to i64
  %raised = add i64 %high, %one
  store i64 %raised, ptr addrspace(1) %high.address, align 8
  ret void
}
