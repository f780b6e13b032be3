; Producers other than clang leave out `_Atomic`, and pass a `uint` for a `size_t`.
; RUN: %forward %s | FileCheck %s --implicit-check-not='LinkageAttributes "_Z'

target triple = "spir64"

declare float @_Z11atomic_loadPU3AS1Vf(ptr addrspace(1))
declare i32 @_Z16atomic_fetch_minPU3AS1Vjj(ptr addrspace(1), i32)
declare i32 @_Z10atomic_maxPU3AS1VU7_Atomicii(ptr addrspace(1), i32)
declare <2 x float> @_Z6vload2jPU3AS1Kf(i32, ptr addrspace(1))

define spir_kernel void @loose(ptr addrspace(1) %cell, i32 %offset) {
  ; CHECK: OpAtomicLoad %float
  call float @_Z11atomic_loadPU3AS1Vf(ptr addrspace(1) %cell)
  ; CHECK: OpAtomicUMin
  call i32 @_Z16atomic_fetch_minPU3AS1Vjj(ptr addrspace(1) %cell, i32 1)
  ; CHECK: OpAtomicSMax
  call i32 @_Z10atomic_maxPU3AS1VU7_Atomicii(ptr addrspace(1) %cell, i32 1)
  ; CHECK: [[WIDE:%[^ ]+]] = OpUConvert %ulong %offset
  ; CHECK: vloadn [[WIDE]]
  call <2 x float> @_Z6vload2jPU3AS1Kf(i32 %offset, ptr addrspace(1) %cell)
  ret void
}
