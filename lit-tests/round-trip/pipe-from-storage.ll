; The name gives the access of a pipe that older IR has as a pointer.
; RUN: %forward %s | FileCheck %s
; RUN: %roundtrip %s > %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: %forward %t.ll | FileCheck %s
; CHECK: OpCreatePipeFromPipeStorage %PipeReadOnly
; CHECK: OpCreatePipeFromPipeStorage %PipeWriteOnly
; BACK: call {{.*}}target("spirv.Pipe", 0) @_Z38__spirv_CreatePipeFromPipeStorage_readPU3AS119__spirv_PipeStorage(
; BACK: call {{.*}}target("spirv.Pipe", 1) @_Z39__spirv_CreatePipeFromPipeStorage_writePU3AS119__spirv_PipeStorage(

target triple = "spir64"

declare ptr addrspace(1) @__spirv_CreatePipeFromPipeStorage_read(ptr addrspace(1))
declare target("spirv.Pipe", 1) @__spirv_CreatePipeFromPipeStorage_write(target("spirv.PipeStorage"))

define spir_func void @open(ptr addrspace(1) %address, target("spirv.PipeStorage") %storage) {
  call ptr addrspace(1) @__spirv_CreatePipeFromPipeStorage_read(ptr addrspace(1) %address)
  call target("spirv.Pipe", 1) @__spirv_CreatePipeFromPipeStorage_write(target("spirv.PipeStorage") %storage)
  ret void
}
