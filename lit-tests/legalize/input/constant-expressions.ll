; Expressions in bodies become instructions with exactly their flags, also inside aggregates and phis.
; RUN: %legalize %s | FileCheck %s
; RUN: %drivers %s test 'i32[2]' | FileCheck %s --check-prefix=VALUE
; CHECK-LABEL: @test(
; CHECK-DAG: = getelementptr nuw i8, ptr addrspace(1) @table, i64 4
; CHECK-DAG: = getelementptr i8, ptr addrspace(1) @table, i64 8
; CHECK-NOT: getelementptr {{.*}}(i8
; VALUE: test.0: 20 30
target triple = "spir64-unknown-unknown"

@table = internal addrspace(1) constant [3 x i32] [i32 10, i32 20, i32 30]
@other = internal alias i32, ptr addrspace(1) getelementptr nuw (i8, ptr addrspace(1) @table, i64 4)

define spir_kernel void @test(ptr addrspace(1) %out) {
entry:
  %selector = load i32, ptr addrspace(1) %out
  switch i32 %selector, label %join [ i32 0, label %join
                                      i32 1, label %join ]
join:
  %p = phi ptr addrspace(1) [ @other, %entry ], [ @other, %entry ], [ @other, %entry ]
  %a = load i32, ptr addrspace(1) %p
  %q = extractvalue { i32, ptr addrspace(1) } { i32 1, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 8) }, 1
  %b = load i32, ptr addrspace(1) %q
  store i32 %a, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %second
  ret void
}
