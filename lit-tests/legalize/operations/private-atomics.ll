; OpenCL defines no atomics on private memory, and none whose scope is one work-item (4). The work-group (2) serves.
; RUN: %drivers %s test 'i32[]=100' | FileCheck %s
; RUN: %forward %s | FileCheck %s --check-prefix=SPIRV --implicit-check-not=OpAtomic
; CHECK: test.0: 122
; SPIRV: OpAtomicIAdd %uint %out %uint_2
; SPIRV: OpAtomicIAdd %uint %out %uint_2
; SPIRV-COUNT-2: OpMemoryBarrier %uint_2
; SPIRV: OpControlBarrier %uint_2 %uint_2
target triple = "spir64-unknown-unknown"

declare spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1), i32, i32, i32)
declare spir_func i32 @_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicii12memory_order(ptr addrspace(4), i32, i32)
declare spir_func void @_Z21__spirv_MemoryBarrierii(i32, i32)
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)

define spir_func void @called(ptr %cell) {
  cmpxchg ptr %cell, i32 3, i32 8 seq_cst seq_cst
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out) {
  %cell = alloca i32
  %generic = addrspacecast ptr %cell to ptr addrspace(4)
  store atomic i32 3, ptr %cell release, align 4
  call spir_func void @called(ptr %cell)
  atomicrmw or ptr addrspace(4) %generic, i32 1 seq_cst
  call spir_func i32 @_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicii12memory_order(ptr addrspace(4) %generic, i32 2, i32 0)
  %eleven = load atomic i32, ptr %cell acquire, align 4
  atomicrmw add ptr addrspace(1) %out, i32 %eleven syncscope("singlethread") monotonic
  call spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1) %out, i32 4, i32 0, i32 %eleven)
  fence syncscope("singlethread") acq_rel
  call spir_func void @_Z21__spirv_MemoryBarrierii(i32 4, i32 520)
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 4, i32 264)
  ret void
}

; Nothing shows what the callers of this export pass.
; SPIRV: %uncalled = OpFunction
; SPIRV: OpAtomicXor
define spir_func void @uncalled(ptr %unknown) {
  atomicrmw xor ptr %unknown, i32 1 monotonic
  ret void
}
