; A promise about a width is dropped when the width changes. One about each lane is kept.

; RUN: %legalize %s | FileCheck %s --implicit-check-not=range --implicit-check-not=signext

target triple = "spir64"

; CHECK-DAG: declare spir_func i32 @other(i8 zeroext, [2 x i64], i32 noundef)
declare spir_func signext i24 @other(i3 zeroext, i128 noundef, i32 noundef)

; CHECK-DAG: define spir_func i32 @widths(i32 %x, ptr %p)
; CHECK-DAG: = add i32
; CHECK-DAG: = ashr i32 %{{[0-9]+}}, 1{{$}}
define spir_func range(i24 -5, 5) i24 @widths(i24 signext %x, ptr %p) {
  %small = load i3, ptr %p, !range !0
  %y = call spir_func range(i24 -9, 9) i24 @other(i3 zeroext %small, i128 1, i32 2), !range !1
  %sum = add nsw i24 %x, %y
  %half = ashr exact i24 %sum, 1
  ret i24 %half
}

; CHECK-DAG: %sum = add nsw i32 %x, %x
; CHECK-DAG: %square = fmul nnan float %real, %real
define spir_func <1 x float> @lanes(<1 x i32> %x) {
  %sum = add nsw <1 x i32> %x, %x
  %real = sitofp <1 x i32> %sum to <1 x float>
  %square = fmul nnan <1 x float> %real, %real
  ret <1 x float> %square
}

!0 = !{i3 -2, i3 2}
!1 = !{i24 -3, i24 3}
