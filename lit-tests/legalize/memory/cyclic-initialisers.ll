; Initialisers that name one another in a cycle.
; RUN: %drivers %s ring --global 64 'i32[1]' | FileCheck %s
; CHECK: ring.0: 3
target triple = "spir64-unknown-unknown"

@one = internal addrspace(1) constant { ptr addrspace(1), i32 } { ptr addrspace(1) @two, i32 1 }
@two = internal addrspace(1) constant { ptr addrspace(1), i32 } { ptr addrspace(1) @one, i32 2 }

define spir_kernel void @ring(ptr addrspace(1) %out) {
  %next = load volatile ptr addrspace(1), ptr addrspace(1) @one
  %back = load volatile ptr addrspace(1), ptr addrspace(1) %next
  %field = getelementptr i8, ptr addrspace(1) %back, i64 8
  %value = load i32, ptr addrspace(1) %field
  %other = getelementptr i8, ptr addrspace(1) %next, i64 8
  %two = load i32, ptr addrspace(1) %other
  %sum = add i32 %value, %two
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
