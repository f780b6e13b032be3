; A lane past the end is only poison in LLVM, and undefined behaviour in SPIR-V.
; RUN: %shader %s | FileCheck %s
; CHECK:      %[[WITHIN:.*]] = OpULessThan %bool %[[LANE:.*]] %uint_3
; CHECK-NEXT: %[[SAFE:.*]] = OpSelect %uint %[[WITHIN]] %[[LANE]] %uint_0
; CHECK-NEXT: OpVectorInsertDynamic {{.*}} %[[SAFE]]
target triple = "spir64"

define spir_kernel void @set(ptr addrspace(1) %out, i32 %lane) {
  %changed = insertelement <3 x i32> zeroinitializer, i32 9, i32 %lane
  store <3 x i32> %changed, ptr addrspace(1) %out
  ret void
}
