; spirv-val takes OpConstantPipeStorage for an instruction that belongs in a block, so it is not asked.
; RUN: %{translator} %s -S -o %t.spvasm
; RUN: FileCheck %s < %t.spvasm
; RUN: %{translator} -r %t.spvasm -S -o - | FileCheck %s --check-prefix=BACK
; RUN: sed 's/{ i32 8, i32 4, i32 32 }/zeroinitializer/' %s > %t.ll
; RUN: not %{translator} %t.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=EMPTY

; CHECK: OpCapability PipeStorage
; CHECK: [[TYPE:%[0-9]+]] = OpTypePipeStorage
; CHECK: [[SIZES:%[0-9]+]] = OpConstantPipeStorage [[TYPE]] 8 4 32
; CHECK: [[QUEUE:%[0-9]+]] = OpVariable {{%[0-9]+}} CrossWorkgroup [[SIZES]]
; CHECK: [[STORAGE:%[0-9]+]] = OpLoad [[TYPE]] [[QUEUE]]
; CHECK: OpCreatePipeFromPipeStorage {{%[0-9]+}} [[STORAGE]]

; BACK: %spirv.ConstantPipeStorage { i32 8, i32 4, i32 32 }
; BACK: call {{.*}}__spirv_CreatePipeFromPipeStorage

; EMPTY: a pipe's storage needs a packet size, an alignment and a capacity

target triple = "spir64"

%spirv.ConstantPipeStorage = type { i32, i32, i32 }
@queue = addrspace(1) global %spirv.ConstantPipeStorage { i32 8, i32 4, i32 32 }

declare target("spirv.Pipe", 0) @__spirv_CreatePipeFromPipeStorage(ptr addrspace(1))

define spir_func target("spirv.Pipe", 0) @open() {
  %pipe = call target("spirv.Pipe", 0) @__spirv_CreatePipeFromPipeStorage(ptr addrspace(1) @queue)
  ret target("spirv.Pipe", 0) %pipe
}
