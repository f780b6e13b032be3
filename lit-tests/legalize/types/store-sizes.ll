; A store touches exactly its type's bytes, and no piece claims more alignment than the whole.

; RUN: %drivers %s test 'x8[16]=ee' 'x8[8]=ee' 'x32[8]=ee' 'x32[8]=ee' 'in:x32[4]=1..' \
; RUN:   | FileCheck %s --match-full-lines --check-prefix=RESULT
; RESULT: test.0: ff ff ff ff ff ff ff ff ff ff 03 ee ee ee ee ee
; RESULT: test.1: 01 00 00 02 00 00 ee ee
; RESULT: test.2: 00000001 00000002 00000003 00000004 00000005 000000ee 000000ee 000000ee
; RESULT: test.3: 00000001 00000002 00000003 000000ee 00000001 00000002 00000003 000000ee

; RUN: %legalize %s | FileCheck %s
; CHECK: store volatile i64 -1, ptr addrspace(1) %wide, align 4
; CHECK: store volatile i16 -1, ptr addrspace(1) %{{.*}}, align 4
; CHECK: store volatile i8 3, ptr addrspace(1) %{{.*}}, align 2

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %wide, ptr addrspace(1) %odd, ptr addrspace(1) %five, ptr addrspace(1) %three, ptr addrspace(1) %in) {
  store volatile i82 -1, ptr addrspace(1) %wide, align 4
  store <2 x i24> <i24 1, i24 2>, ptr addrspace(1) %odd, align 1
  store <5 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5>, ptr addrspace(1) %five, align 4
  %vector = load <3 x i32>, ptr addrspace(1) %in, align 4
  store <3 x i32> %vector, ptr addrspace(1) %three, align 4
  %second = getelementptr <3 x i32>, ptr addrspace(1) %three, i64 1
  store <3 x i32> %vector, ptr addrspace(1) %second, align 16
  ret void
}
