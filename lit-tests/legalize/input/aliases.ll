; An exported alias stays an export.
; RUN: %forward %s | FileCheck %s
; CHECK-DAG: LinkageAttributes "first" Export
; CHECK-DAG: LinkageAttributes "second" Export
; CHECK-DAG: LinkageAttributes "counter" Export
target triple = "spir64-unknown-unknown"

@hidden = internal addrspace(1) global i32 0
@counter = alias i32, ptr addrspace(1) @hidden
@second = alias i32 (i32), ptr @first

define spir_func i32 @first(i32 %x) {
  ret i32 %x
}
