; A switch and a comparison look at every limb, and a phi carries them all.

; RUN: %drivers %s test --global 4 'in:x64[]=5,0,5,1,0,1,6,0' 'u32[4]' | FileCheck %s --match-full-lines
; CHECK: test.1: 3 65 0 0

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i128, ptr addrspace(1) %in, i64 %id
  %x = load i128, ptr addrspace(1) %at
  switch i128 %x, label %end [ i128 5, label %count
                               i128 18446744073709551621, label %count ]
count:
  %rest = phi i128 [ %x, %entry ], [ %x, %entry ], [ %half, %count ]
  %bits = phi i9 [ 0, %entry ], [ 0, %entry ], [ %more, %count ]
  %half = lshr i128 %rest, 1
  %more = add nuw i9 %bits, 1
  %again = icmp sgt i128 %half, 0
  br i1 %again, label %count, label %end
end:
  %length = phi i9 [ 0, %entry ], [ %more, %count ]
  %result = zext i9 %length to i32
  %result.at = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %result, ptr addrspace(1) %result.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
