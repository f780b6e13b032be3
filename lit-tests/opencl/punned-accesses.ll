; A builtin that loads or stores takes its type from the value, whatever its name says of the pointer.
; RUN: %forward %s | FileCheck %s --check-prefix=SPIRV --implicit-check-not='Import{{$}}'
; SPIRV: OpLoad %float
; RUN: %opencl-drivers %s k --global 1 'x32[4]=3f800000,0,0,0' | FileCheck %s
; CHECK: k.0: 3f800000 40000000 40000000 40000000
target triple = "spir64"

declare spir_func float @_Z12__spirv_LoadPU3AS1i(ptr addrspace(1))
declare spir_func void @_Z13__spirv_StorePU3AS1if(ptr addrspace(1), float)
declare spir_func void @_Z11atomic_initPU3AS1Vff(ptr addrspace(1), float)
declare spir_func void @_Z11atomic_initPU3AS1VU7_Atomicif(ptr addrspace(1), float)

define spir_kernel void @k(ptr addrspace(1) %p) {
  %one = call spir_func float @_Z12__spirv_LoadPU3AS1i(ptr addrspace(1) %p)
  %two = fadd float %one, %one
  %second = getelementptr i32, ptr addrspace(1) %p, i32 1
  %third = getelementptr i32, ptr addrspace(1) %p, i32 2
  %fourth = getelementptr i32, ptr addrspace(1) %p, i32 3
  call spir_func void @_Z13__spirv_StorePU3AS1if(ptr addrspace(1) %second, float %two)
  call spir_func void @_Z11atomic_initPU3AS1Vff(ptr addrspace(1) %third, float %two)
  call spir_func void @_Z11atomic_initPU3AS1VU7_Atomicif(ptr addrspace(1) %fourth, float %two)
  ret void
}
!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 0}
