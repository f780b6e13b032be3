; Blocks out of order, unreachable code that uses itself, and a loop with two entries.
; RUN: %drivers %s test --global 4 'i32[]=0,4,9,12' | FileCheck %s
; CHECK: test.0: 126 190 158 110
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @test(ptr addrspace(1) %out) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %id
  br label %start
done:
  store i32 %doubled, ptr addrspace(1) %p
  ret void
dead:
  %self = add i32 %self, 1
  br label %double
double:
  %b = phi i32 [ %x, %start ], [ %added, %add ], [ %self, %dead ]
  %doubled = shl i32 %b, 1
  %large = icmp ugt i32 %doubled, 100
  br i1 %large, label %done, label %add
add:
  %a = phi i32 [ %x, %start ], [ %doubled, %double ]
  %added = add i32 %a, 1
  br label %double
start:
  %x = load i32, ptr addrspace(1) %p
  %odd = trunc i32 %x to i1
  br i1 %odd, label %double, label %add
}
