; A decoration's id would have to be declared before its target, so the literal form is written.
; RUN: %forward %s | FileCheck %s
; CHECK-DAG: OpDecorate %cell Alignment 16
; CHECK-DAG: OpDecorate %cell MaxByteOffset 4

target triple = "spir64"

@cell = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 46, i32 16}, !{i32 47, i32 4}}
