; Tables of the addresses of writable variables. A second launch sees what the first one wrote.
; RUN: %drivers %s tables 'i32[2]' + tables 'i32[2]' | FileCheck %s
; CHECK: tables.0: 11 11
; CHECK-NEXT: tables.0: 12 20
target triple = "spir64-unknown-unknown"

@a = internal addrspace(1) global i32 10, align 4
@b = internal addrspace(1) global i32 20, align 4
@fixed = internal addrspace(1) constant [2 x ptr addrspace(1)] [ptr addrspace(1) @a, ptr addrspace(1) @b]
@single = internal addrspace(1) constant ptr addrspace(1) @b
@changing = internal addrspace(1) global <{ i8, ptr addrspace(1) }> <{ i8 0, ptr addrspace(1) @a }>

define spir_kernel void @tables(ptr addrspace(1) %out) {
  %old = load i32, ptr addrspace(1) @a
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) @a
  %p = load volatile ptr addrspace(1), ptr addrspace(1) @fixed
  %first = load i32, ptr addrspace(1) %p
  store i32 %first, ptr addrspace(1) %out
  %field = getelementptr i8, ptr addrspace(1) @changing, i64 1
  %q = load ptr addrspace(1), ptr addrspace(1) %field, align 1
  %other = load volatile ptr addrspace(1), ptr addrspace(1) @single
  store ptr addrspace(1) %other, ptr addrspace(1) %field, align 1
  %second = load i32, ptr addrspace(1) %q
  %place = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %second, ptr addrspace(1) %place
  ret void
}
