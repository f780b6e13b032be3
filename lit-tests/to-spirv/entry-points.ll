; RUN: %forward %s | FileCheck %s
; RUN: %forward %s --spirv-version=1.4 | FileCheck %s --check-prefix=ALL
target triple = "spir64-unknown-unknown"

; From version 1.4 an entry point lists every variable that it reaches, through calls and initialisers.
; CHECK: OpEntryPoint Kernel %inner "inner"{{$}}
; ALL: OpEntryPoint Kernel %inner "inner" %counter %pointer{{$}}
; ALL: OpEntryPoint Kernel %outer "outer" %counter %pointer{{$}}
; ALL: OpEntryPoint Kernel %start "start"{{$}}
; CHECK-DAG: OpExecutionMode %inner LocalSize 8 4 1
; CHECK-DAG: OpExecutionMode %inner VecTypeHint 262149
; CHECK-DAG: OpExecutionMode %start Initializer
@counter = internal addrspace(1) global i32 0
@pointer = internal addrspace(1) global ptr addrspace(1) @counter
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

define spir_kernel void @inner() !reqd_work_group_size !{i32 8, i32 4, i32 1} !vec_type_hint !{<4 x float> poison, i32 0} {
  %counter = load ptr addrspace(1), ptr addrspace(1) @pointer
  store i32 1, ptr addrspace(1) %counter
  ret void
}

; An entry point cannot be called, so both call its body.
; CHECK-COUNT-2: OpFunctionCall %void %inner_body
define spir_kernel void @outer() {
  call spir_func void @inner()
  ret void
}

define internal spir_func void @start() {
  ret void
}
