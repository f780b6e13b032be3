; Memory keeps every size, offset and alignment, and a getelementptr keeps exactly its flags.

; RUN: %legalize %s | FileCheck %s

target triple = "spir64"

; CHECK-DAG: %padded.stored = type <{ i8, [31 x i8], [8 x i32], [2 x i64], [16 x i8] }>
; CHECK-DAG: %plain.stored = type { i8, i32 }
%padded = type { i1, <5 x i32>, i65 }
%plain = type { i1, i17 }

; CHECK-DAG: @table = addrspace(1) global [2 x %plain.stored] [%plain.stored { i8 1, i32 131071 }, %plain.stored zeroinitializer]
@table = addrspace(1) global [2 x %plain] [%plain { i1 true, i17 -1 }, %plain zeroinitializer]
; CHECK-DAG: @shared = internal addrspace(3) global %padded.stored undef, align 32
@shared = internal addrspace(3) global %padded undef
; CHECK-DAG: @entry = addrspace(1) global ptr addrspace(1) getelementptr nuw ([2 x %plain.stored], ptr addrspace(1) @table, i64 0, i64 1, i32 1)
@entry = addrspace(1) global ptr addrspace(1) getelementptr nuw ([2 x %plain], ptr addrspace(1) @table, i64 0, i64 1, i32 1)
; CHECK-DAG: @address = addrspace(1) global [2 x i64] [i64 ptrtoint (ptr addrspace(1) @table to i64), i64 0]
@address = addrspace(1) global i128 ptrtoint (ptr addrspace(1) @table to i128)
; CHECK-DAG: @pair = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @table, ptr addrspace(1) null], align 16
@pair = addrspace(1) global <2 x ptr addrspace(1)> <ptr addrspace(1) @table, ptr addrspace(1) null>
; CHECK-DAG: @bits = addrspace(1) constant i16 257
@bits = addrspace(1) constant <3 x i4> <i4 1, i4 0, i4 1>

; CHECK-LABEL: define spir_func void @addresses(ptr byval(%padded.stored) align 32 %p, i64 %i)
define spir_func void @addresses(ptr byval(%padded) %p, i64 %i) {
  ; CHECK: %slot = alloca %padded.stored, align 32
  %slot = alloca %padded
  ; CHECK: %field = getelementptr %padded.stored, ptr %p, i64 %i, i32 3
  %field = getelementptr %padded, ptr %p, i64 %i, i32 2
  ; CHECK: %[[VECTOR:.*]] = getelementptr nusw %padded.stored, ptr %p, i64 0, i32 2
  ; CHECK: %lane = getelementptr nusw i32, ptr %[[VECTOR]], i64 %i
  %lane = getelementptr nusw %padded, ptr %p, i64 0, i32 1, i64 %i
  ; CHECK: call spir_func void @use(ptr sret(%plain.stored) %slot, ptr %field, ptr %lane)
  call spir_func void @use(ptr sret(%plain) %slot, ptr %field, ptr %lane)
  ret void
}

; CHECK: declare spir_func void @use(ptr sret(%plain.stored), ptr, ptr)
declare spir_func void @use(ptr sret(%plain), ptr, ptr)
