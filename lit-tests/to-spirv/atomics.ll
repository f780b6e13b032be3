; Semantics name the local and global memory (768) beside the order. Scopes: 0 system, 1 device, 2 work-group.
; RUN: %forward %s | FileCheck %s
target triple = "spir64-unknown-unknown"

define internal spir_func i1 @atomics(ptr addrspace(1) %p) {
; CHECK: OpAtomicLoad %uint %p %uint_2 %uint_770
  %a = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
; CHECK: OpAtomicStore %p %uint_1 %uint_772 %a
  store atomic i32 %a, ptr addrspace(1) %p syncscope("device") release, align 4
; CHECK: OpAtomicUMax %uint %p %uint_0 %uint_0 %a
  %b = atomicrmw umax ptr addrspace(1) %p, i32 %a monotonic
; Success is ordered at least as strongly as failure.
; CHECK: [[OLD:%[0-9]+]] = OpAtomicCompareExchange %uint %p %uint_0 %uint_776 %uint_770 %b %a
; CHECK: OpIEqual %bool [[OLD]] %a
  %pair = cmpxchg ptr addrspace(1) %p, i32 %a, i32 %b release acquire
  %swapped = extractvalue { i32, i1 } %pair, 1
; CHECK: OpMemoryBarrier %uint_0 %uint_784
  fence seq_cst
  ret i1 %swapped
}
