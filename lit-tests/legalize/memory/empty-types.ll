; An array of no elements takes no room but still aligns what follows, in variables, addresses and values.
; RUN: %drivers %s test 'i32[6]' | FileCheck %s
; RUN: %legalize %s | FileCheck %s --check-prefix=IR --implicit-check-not='[0 x'
; CHECK: test.0: 1 0 2 0 16 7
; IR: getelementptr i32, ptr addrspace(1) %out, i64 5
target triple = "spir64-unknown-unknown"

%record = type { i32, [0 x i64], i32, {} }
@record = internal addrspace(1) global %record { i32 1, [0 x i64] zeroinitializer, i32 2, {} zeroinitializer }
@nothing = addrspace(1) global [0 x i32] zeroinitializer

define internal spir_func %record @pass([0 x i8] %empty, %record %value) {
  ret %record %value
}

define spir_kernel void @test(ptr addrspace(1) %out) {
  %slot = alloca [0 x i8]
  store [0 x i8] zeroinitializer, ptr %slot
  %empty = load [0 x i8], ptr %slot
  %value = load %record, ptr addrspace(1) @record
  %same = call spir_func %record @pass([0 x i8] %empty, %record %value)
  store %record %same, ptr addrspace(1) %out
  %after = getelementptr inbounds %record, ptr addrspace(1) %out, i64 1
  store i32 ptrtoint (ptr getelementptr (%record, ptr null, i32 1) to i32), ptr addrspace(1) %after
  %beyond = getelementptr [0 x i32], ptr addrspace(1) %out, i64 0, i64 5
  store i32 7, ptr addrspace(1) %beyond
  ret void
}
