; An annotation that spells a decoration becomes it, if its extension is allowed.
; RUN: %forward %s | FileCheck %s --check-prefixes=CHECK,TEXT
; RUN: %forward %s --spirv-ext=+SPV_INTEL_fpga_memory_attributes | FileCheck %s --check-prefixes=CHECK,BANKS
; CHECK-DAG: OpDecorate %index UserSemantic "unroll: 2, -3"
; TEXT-DAG: OpDecorate %table UserSemantic "{5827:4}"
; BANKS-DAG: OpDecorate %table NumbanksALTERA 4
target triple = "spir64-unknown-unknown"

@table = addrspace(1) global [2 x i32] [i32 1, i32 2]
@banks = private addrspace(1) constant [9 x i8] c"{5827:4}\00", section "llvm.metadata"
@unroll = private addrspace(1) constant [7 x i8] c"unroll\00", section "llvm.metadata"
@arguments = private addrspace(1) constant { i32, i32 } { i32 2, i32 -3 }, section "llvm.metadata"
@llvm.global.annotations = appending addrspace(1) global [1 x { ptr addrspace(1), ptr addrspace(1) }]
  [{ ptr addrspace(1), ptr addrspace(1) } { ptr addrspace(1) @table, ptr addrspace(1) @banks }], section "llvm.metadata"

define spir_kernel void @annotated() {
  %index = alloca i32
  call void @llvm.var.annotation(ptr %index, ptr addrspace(1) @unroll, ptr addrspace(1) null, i32 1, ptr addrspace(1) @arguments)
  ret void
}
