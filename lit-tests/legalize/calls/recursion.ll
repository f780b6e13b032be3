; Values, variables and byval copies belong to one activation. A work-item whose stack overflows stops.
; RUN: %drivers %s fibonacci --global 4 'i32[]=0,1,10,20' + chain --global 3 'i32[]=4,100,100000' | FileCheck %s
; RUN: llvm-spirv-rs %s --spirv-stack-size=1024 -o %t.spv
; RUN: %pocl %t.spv chain --global 2 'i32[]=4,100' | FileCheck %s --check-prefix=SMALL
; RUN: not llvm-spirv-rs %s --spirv-stack-size=8 -o %t.spv 2>&1 | FileCheck %s --check-prefix=NONE
; CHECK: fibonacci.0: 0 1 55 6765
; CHECK-NEXT: chain.0: 10 5050 100000
; SMALL: chain.0: 10 100
; NONE: help: pass a --spirv-stack-size larger than 8
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func i32 @fib(i32 %n) {
entry:
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %loop
loop:
  %back = phi i32 [ 1, %entry ], [ 2, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %m = sub i32 %n, %back
  %term = call spir_func i32 @fib(i32 %m)
  %sum = add i32 %total, %term
  %first = icmp eq i32 %back, 1
  br i1 %first, label %loop, label %done
done:
  %result = phi i32 [ %n, %entry ], [ %sum, %loop ]
  ret i32 %result
}

define spir_kernel void @fibonacci(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %n = load i32, ptr addrspace(1) %p
  %result = call spir_func i32 @fib(i32 %n)
  store i32 %result, ptr addrspace(1) %p
  ret void
}

@step = internal addrspace(1) constant ptr @down

; Adds 1 to n, through a pointer to `down`, which changes its own copy of n.
define internal spir_func i32 @triangle(i32 %n) {
entry:
  %own = alloca { i32 }
  store i32 %n, ptr %own
  %end = icmp eq i32 %n, 0
  br i1 %end, label %zero, label %more
more:
  %callee = load ptr, ptr addrspace(1) @step
  %rest = call spir_func i32 %callee(ptr byval({ i32 }) %own)
  %again = load i32, ptr %own
  %sum = add i32 %rest, %again
  ret i32 %sum
zero:
  ret i32 0
}

define internal spir_func i32 @down(ptr byval({ i32 }) %copy) {
  %n = load i32, ptr %copy
  %less = sub i32 %n, 1
  store i32 %less, ptr %copy
  %sum = call spir_func i32 @triangle(i32 %less)
  ret i32 %sum
}

define spir_kernel void @chain(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %n = load i32, ptr addrspace(1) %p
  %result = call spir_func i32 @triangle(i32 %n)
  store i32 %result, ptr addrspace(1) %p
  ret void
}
