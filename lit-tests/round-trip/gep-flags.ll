; Each set of flags comes back exactly, in instructions and in constant expressions.
; RUN: %roundtrip %s | FileCheck %s
; RUN: %forward %s | FileCheck %s --check-prefix=SPIRV
; Only `inbounds` selects an in-bounds opcode: two constants and two instructions.
; SPIRV-COUNT-4: InBounds{{(Ptr)?}}AccessChain
; SPIRV-NOT: InBounds
target triple = "spir64-unknown-unknown"

@table = addrspace(1) global [8 x i32] zeroinitializer
@dynamic = external addrspace(3) global [0 x i8]

; CHECK: @constant0 = {{.*}} getelementptr ({{.*}} @table,
@constant0 = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 1)
; CHECK: @constant1 = {{.*}} getelementptr nusw ({{.*}} @table,
@constant1 = addrspace(1) global ptr addrspace(1) getelementptr nusw (i32, ptr addrspace(1) @table, i64 1)
; CHECK: @constant2 = {{.*}} getelementptr nuw ({{.*}} @table,
@constant2 = addrspace(1) global ptr addrspace(1) getelementptr nuw (i32, ptr addrspace(1) @table, i64 1)
; CHECK: @constant3 = {{.*}} getelementptr nusw nuw ({{.*}} @table,
@constant3 = addrspace(1) global ptr addrspace(1) getelementptr nusw nuw (i32, ptr addrspace(1) @table, i64 1)
; CHECK: @constant4 = {{.*}} getelementptr inbounds ({{.*}} @table,
@constant4 = addrspace(1) global ptr addrspace(1) getelementptr inbounds (i32, ptr addrspace(1) @table, i64 1)
; CHECK: @constant5 = {{.*}} getelementptr inbounds nuw ({{.*}} @table,
@constant5 = addrspace(1) global ptr addrspace(1) getelementptr inbounds nuw (i32, ptr addrspace(1) @table, i64 1)

; CHECK-LABEL: @instructions(
define spir_func ptr addrspace(1) @instructions(ptr addrspace(1) %p0, i64 %index) {
  ; CHECK-NEXT: = getelementptr i32,
  %p1 = getelementptr i32, ptr addrspace(1) %p0, i64 %index
  ; CHECK-NEXT: = getelementptr nusw i32,
  %p2 = getelementptr nusw i32, ptr addrspace(1) %p1, i64 %index
  ; CHECK-NEXT: = getelementptr nuw i32,
  %p3 = getelementptr nuw i32, ptr addrspace(1) %p2, i64 %index
  ; CHECK-NEXT: = getelementptr nusw nuw i32,
  %p4 = getelementptr nusw nuw i32, ptr addrspace(1) %p3, i64 %index
  ; CHECK-NEXT: = getelementptr inbounds i32,
  %p5 = getelementptr inbounds i32, ptr addrspace(1) %p4, i64 %index
  ; CHECK-NEXT: = getelementptr inbounds nuw i32,
  %p6 = getelementptr inbounds nuw i32, ptr addrspace(1) %p5, i64 %index
  ret ptr addrspace(1) %p6
}

; This one leaves its object, and must gain nothing.
; CHECK-LABEL: @past_the_end(
; CHECK: getelementptr {{\(?}}i8, {{.*}} @dynamic, i64 64
define spir_func i8 @past_the_end() {
  %byte = load i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @dynamic, i64 64)
  ret i8 %byte
}
