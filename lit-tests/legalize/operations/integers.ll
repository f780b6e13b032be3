; Integer intrinsics without OpenCL.std, on constants so that the expansions fold to their values.
; RUN: %legalize %s --spirv-ext-inst=none | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: @swap_wide(
; CHECK-NEXT: ret i64 513
define i64 @swap_wide() {
  %w = call i144 @llvm.bswap(i144 258)
  %s = lshr i144 %w, 128
  %r = trunc i144 %s to i64
  ret i64 %r
}

; CHECK-LABEL: @reverse(
; CHECK-NEXT: ret i8 96
define i8 @reverse() {
  %r = call i8 @llvm.bitreverse(i8 6)
  ret i8 %r
}

; CHECK-LABEL: @funnel_left(
; CHECK-NEXT: ret i8 7
define i8 @funnel_left() {
  %r = call i8 @llvm.fshl(i8 1, i8 -64, i8 10)
  ret i8 %r
}

; CHECK-LABEL: @funnel_by_width(
; CHECK-NEXT: ret i8 2
define i8 @funnel_by_width() {
  %r = call i8 @llvm.fshr(i8 1, i8 2, i8 8)
  ret i8 %r
}

; CHECK-LABEL: @shift_saturates(
; CHECK-NEXT: ret i8 -128
define i8 @shift_saturates() {
  %r = call i8 @llvm.sshl.sat(i8 -3, i8 6)
  ret i8 %r
}

; CHECK-LABEL: @sum_saturates(
; CHECK-NEXT: ret i8 127
define i8 @sum_saturates() {
  %r = call i8 @llvm.sadd.sat(i8 100, i8 100)
  ret i8 %r
}

; CHECK-LABEL: @compare(
; CHECK-NEXT: ret i8 -1
define i8 @compare() {
  %r = call i8 @llvm.scmp(i64 -1, i64 1)
  ret i8 %r
}

; CHECK-LABEL: @fixed_product(
; CHECK-NEXT: ret i8 -60
define i8 @fixed_product() {
  %r = call i8 @llvm.smul.fix(i8 24, i8 -40, i32 4)
  ret i8 %r
}

; CHECK-LABEL: @fixed_product_saturates(
; CHECK-NEXT: ret i8 -1
define i8 @fixed_product_saturates() {
  %r = call i8 @llvm.umul.fix.sat(i8 200, i8 32, i32 4)
  ret i8 %r
}

; CHECK-LABEL: @fixed_quotient_rounds_down(
; CHECK-NEXT: ret i8 -6
define i8 @fixed_quotient_rounds_down() {
  %r = call i8 @llvm.sdiv.fix(i8 -16, i8 48, i32 4)
  ret i8 %r
}

; CHECK-LABEL: @fixed_quotient_saturates(
; CHECK-NEXT: ret i8 127
define i8 @fixed_quotient_saturates() {
  %r = call i8 @llvm.sdiv.fix.sat(i8 -128, i8 -1, i32 7)
  ret i8 %r
}

; CHECK-LABEL: @unsigned_quotient(
; CHECK-NEXT: ret i8 24
define i8 @unsigned_quotient() {
  %r = call i8 @llvm.udiv.fix(i8 48, i8 32, i32 4)
  ret i8 %r
}

; CHECK-LABEL: @product_overflows(
; CHECK-NEXT: ret i1 true
define i1 @product_overflows() {
  %p = call {i64, i1} @llvm.smul.with.overflow(i64 -9223372036854775808, i64 -1)
  %r = extractvalue {i64, i1} %p, 1
  ret i1 %r
}
