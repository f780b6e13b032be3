; After a round trip, the common case is again just the intrinsic and its extractvalues.
; RUN: %roundtrip %s | FileCheck %s --implicit-check-not=alloca --implicit-check-not=zext --implicit-check-not=icmp
; RUN: %roundtrip %s --spirv-carry-form=call > %t.ll
; RUN: %roundtrip %t.ll | FileCheck %s --check-prefix=AGAIN
; AGAIN-NOT: __spirv_IAddCarry
; AGAIN: @llvm.uadd.with.overflow.i64
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @parts(
; CHECK-NEXT: entry:
; CHECK-NEXT: [[PAIR:%.*]] = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
; CHECK-NEXT: [[SUM:%.*]] = extractvalue { i64, i1 } [[PAIR]], 0
; CHECK-NEXT: [[CARRY:%.*]] = extractvalue { i64, i1 } [[PAIR]], 1
; CHECK-NEXT: select i1 [[CARRY]], i64 %a, i64 [[SUM]]
define spir_func i64 @parts(i64 %a, i64 %b) {
entry:
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %sum = extractvalue { i64, i1 } %pair, 0
  %carry = extractvalue { i64, i1 } %pair, 1
  %result = select i1 %carry, i64 %a, i64 %sum
  ret i64 %result
}

; CHECK-LABEL: @returned(
; CHECK-NEXT: entry:
; CHECK-NEXT: [[PAIR:%.*]] = call { <4 x i16>, <4 x i1> } @llvm.usub.with.overflow.v4i16(
; CHECK-NEXT: ret { <4 x i16>, <4 x i1> } [[PAIR]]
define spir_func { <4 x i16>, <4 x i1> } @returned(<4 x i16> %a, <4 x i16> %b) {
entry:
  %pair = call { <4 x i16>, <4 x i1> } @llvm.usub.with.overflow.v4i16(<4 x i16> %a, <4 x i16> %b)
  ret { <4 x i16>, <4 x i1> } %pair
}

; CHECK-LABEL: @merged(
; CHECK-NEXT: entry:
; CHECK-NEXT: [[SUM:%.*]] = call { i8, i1 } @llvm.uadd.with.overflow.i8(
; CHECK: br i1
; CHECK: [[DIFFERENCE:%.*]] = call { i8, i1 } @llvm.usub.with.overflow.i8(
; CHECK-NEXT: br label
; CHECK: [[PAIR:%.*]] = phi { i8, i1 } [ [[SUM]], %entry ], [ [[DIFFERENCE]], %subtract ]
; Before SPIR-V 1.4, a struct is selected member by member.
; CHECK: select i1 %adds, i8
; CHECK: select i1 %adds, i1
define spir_func { i8, i1 } @merged(i8 %a, i8 %b, i1 %adds) {
entry:
  %sum = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %a, i8 %b)
  br i1 %adds, label %join, label %subtract
subtract:
  %difference = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %a, i8 %b)
  br label %join
join:
  %pair = phi { i8, i1 } [ %sum, %entry ], [ %difference, %subtract ]
  %chosen = select i1 %adds, { i8, i1 } %pair, { i8, i1 } %sum
  ret { i8, i1 } %chosen
}
