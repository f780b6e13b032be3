; What a frozen value is computed from can no longer be poison. Other instructions keep their promises.
; RUN: %legalize %s | FileCheck %s --implicit-check-not="= freeze"
target triple = "spir64"

; CHECK-LABEL: @flags(
; CHECK: %sum = add i32 %x, 1
; CHECK: [[AMOUNT:%.*]] = and i32 %n, 31
; CHECK: %shifted = shl i32 %sum, [[AMOUNT]]
; CHECK: %later = add nsw i32 %shifted, 2
define i32 @flags(i32 %x, i32 %n) {
  %sum = add nsw i32 %x, 1
  %shifted = shl nuw i32 %sum, %n
  %frozen = freeze i32 %shifted
  %later = add nsw i32 %frozen, 2
  ret i32 %later
}

; CHECK-LABEL: @lanes(
; CHECK: insertelement <2 x i32> <i32 0, i32 7>, i32 %x, i32 0
; CHECK: shufflevector {{.*}} <i32 1, i32 0>
define <2 x i32> @lanes(i32 %x) {
  %vector = insertelement <2 x i32> <i32 poison, i32 7>, i32 %x, i32 0
  %moved = shufflevector <2 x i32> %vector, <2 x i32> poison, <2 x i32> <i32 1, i32 poison>
  %frozen = freeze <2 x i32> %moved
  ret <2 x i32> %frozen
}

; CHECK-LABEL: @callee(
; CHECK: mul i32 %x, 3
define internal i32 @callee(i32 %x) {
  %product = mul nsw i32 %x, 3
  ret i32 %product
}

; CHECK-LABEL: @caller(
; CHECK: @callee(i32 0)
define i32 @caller() {
  %result = call i32 @callee(i32 undef)
  %frozen = freeze i32 %result
  ret i32 %frozen
}

; CHECK-LABEL: @unwritten(
; CHECK: load volatile i32
define i32 @unwritten() {
  %cell = alloca i32
  %value = load i32, ptr %cell
  %frozen = freeze i32 %value
  ret i32 %frozen
}

; CHECK-LABEL: @out_of_range(
; CHECK: fptosi float 0.0
; CHECK: fptosi float -1.285
define i8 @out_of_range() {
  %outside = fptosi float 128.0 to i8
  %inside = fptosi float -128.5 to i8
  %sum = add i8 %outside, %inside
  %frozen = freeze i8 %sum
  ret i8 %frozen
}
