; Variadic arguments that nothing reads are not passed, directly or through a pointer.
; RUN: %drivers %s test 'i32[]=1,0,0' | FileCheck %s
; CHECK: test.0: 10 12 -4
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @twice(i32 %x, ...) {
  %doubled = shl i32 %x, 1
  ret i32 %doubled
}

define internal spir_func i32 @negated(i32 %x, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  call void @llvm.va_end(ptr %list)
  %negated = sub i32 0, %x
  ret i32 %negated
}

define spir_kernel void @test(ptr addrspace(1) %out) {
  %choice = load i32, ptr addrspace(1) %out
  %a = call spir_func i32 (i32, ...) @twice(i32 5)
  %b = call spir_func i32 (i32, ...) @twice(i32 6, double 1.0, ptr addrspace(1) %out)
  %is_zero = icmp eq i32 %choice, 0
  %chosen = select i1 %is_zero, ptr @twice, ptr @negated
  %c = call spir_func i32 (i32, ...) %chosen(i32 4, i64 9)
  store i32 %a, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %second
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %c, ptr addrspace(1) %third
  ret void
}
