; A loop with two entries gets one header. Even threads enter at %double, and odd ones at %add.
; RUN: %core %s k --global 4 'u32[4]' | FileCheck %s
; CHECK: k.0: 126 190 190 158
; RUN: llvm-spirv-rs %s --target=opencl-core -o %t.spv
; RUN: llvm-spirv-rs -r %t.spv -o - | opt -passes='print<cycles>' -disable-output 2>&1 | FileCheck %s --check-prefix=LOOP
; LOOP: depth=1: entries({{[^ ]*}}){{ }}
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %start = trunc i64 %id to i32
  %odd = trunc i64 %id to i1
  br i1 %odd, label %add, label %double
double:
  %a = phi i32 [ %start, %entry ], [ %more, %add ]
  %twice = shl i32 %a, 1
  %enough = icmp ugt i32 %twice, 100
  br i1 %enough, label %exit, label %add
add:
  %b = phi i32 [ %start, %entry ], [ %twice, %double ]
  %more = add i32 %b, 1
  br label %double
exit:
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %twice, ptr addrspace(1) %place
  ret void
}
