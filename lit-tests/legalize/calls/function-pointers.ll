; Functions in tables, selects, comparisons and integers. A call through an address that is no function's stops.
; RUN: %drivers %s test --global 4 'i32[4]=0..' | FileCheck %s
; RUN: %legalize %s --spirv-ext=+SPV_INTEL_function_pointers | FileCheck %s --check-prefix=KEPT
; CHECK: test.0: 14 -7 49 3
; KEPT: call spir_func i32 %callee(
target triple = "spir64-unknown-unknown"

@table = internal addrspace(1) constant [4 x ptr] [ptr @twice, ptr @negate, ptr @twice, ptr null]

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define internal spir_func i32 @negate(i32 %x) {
  %y = sub i32 0, %x
  ret i32 %y
}

define internal spir_func i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define spir_kernel void @test(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr ptr, ptr addrspace(1) @table, i64 %id
  %listed = load ptr, ptr addrspace(1) %row
  %is_twice = icmp eq ptr %listed, @twice
  %is_later = icmp ne i64 %id, 0
  %swaps = and i1 %is_twice, %is_later
  %number = ptrtoint ptr %listed to i64
  %chosen = select i1 %swaps, i64 ptrtoint (ptr @square to i64), i64 %number
  %callee = inttoptr i64 %chosen to ptr
  %result = call spir_func i32 %callee(i32 7)
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %result, ptr addrspace(1) %p
  ret void
}
