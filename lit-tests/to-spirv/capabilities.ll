; Only what the module uses is declared. A pointer to half does not need arithmetic on half.
; RUN: %forward %s | FileCheck %s --implicit-check-not=OpCapability --implicit-check-not=OpExtension
; CHECK: OpCapability Addresses
; CHECK: OpCapability Kernel
; CHECK: OpCapability Float16Buffer
; CHECK: OpMemoryModel Physical32 OpenCL
target triple = "spir-unknown-unknown"

declare spir_func float @_Z10vload_halfjPU3AS1KDh(i32, ptr addrspace(1))
define spir_kernel void @widen(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %value = call spir_func float @_Z10vload_halfjPU3AS1KDh(i32 0, ptr addrspace(1) %in)
  store float %value, ptr addrspace(1) %out
  ret void
}
