; Floating-point intrinsics without OpenCL.std, on constants so that the expansions fold to their values.
; RUN: %legalize %s --spirv-ext-inst=none | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: @zeros_are_ordered(
; CHECK-NEXT: ret float -0.000000e+00
define float @zeros_are_ordered() {
  %r = call float @llvm.minnum(float 0.0, float -0.0)
  ret float %r
}

; CHECK-LABEL: @signalling_nan_loses(
; CHECK-NEXT: ret float 2.000000e+00
define float @signalling_nan_loses() {
  %r = call float @llvm.maximumnum(float 2.0, float 0x7FF4000000000000)
  ret float %r
}

; CHECK-LABEL: @nan_wins(
; CHECK-NEXT: ret float {{0x7FF8000000000000|\+qnan}}
define float @nan_wins() {
  %r = call float @llvm.minimum(float 1.0, float 0x7FF8000000000000)
  ret float %r
}

; CHECK-LABEL: @quieted(
; CHECK-NEXT: ret half {{0xH7F00|\+nan\(0x100\)}}
define half @quieted() {
  %r = call half @llvm.canonicalize(half 0xH7D00)
  ret half %r
}

; CHECK-LABEL: @negative_subnormal(
; CHECK-NEXT: ret <4 x i1> <i1 true, i1 false, i1 false, i1 true>
define <4 x i1> @negative_subnormal() {
  %r = call <4 x i1> @llvm.is.fpclass(<4 x half> <half 0xH8001, half 0xH0001, half 0xH8400, half 0xHFD00>, i32 17)
  ret <4 x i1> %r
}

; CHECK-LABEL: @exponent_of_subnormal(
; CHECK-NEXT: ret i32 -23
define i32 @exponent_of_subnormal() {
  %p = call {half, i32} @llvm.frexp(half 0xH0001)
  %r = extractvalue {half, i32} %p, 1
  ret i32 %r
}

; CHECK-LABEL: @negative_power(
; CHECK-NEXT: ret double 3.125000e-02
define double @negative_power() {
  %r = call double @llvm.powi(double 2.0, i32 -5)
  ret double %r
}

; CHECK-LABEL: @tie_to_even(
; CHECK-NEXT: ret half {{0xH3C00|1.000000e.00}}
define half @tie_to_even() {
  %r = call half @llvm.fptrunc.round(float 0x3FF0020000000000, metadata !"round.tonearest")
  ret half %r
}

; CHECK-LABEL: @tie_away(
; CHECK-NEXT: ret half {{0xH3C01|1.000980e.00}}
define half @tie_away() {
  %r = call half @llvm.fptrunc.round(float 0x3FF0020000000000, metadata !"round.tonearestaway")
  ret half %r
}

; CHECK-LABEL: @upward(
; CHECK-NEXT: ret half {{0xH3C01|1.000980e.00}}
define half @upward() {
  %r = call half @llvm.fptrunc.round(float 0x3FF0000020000000, metadata !"round.upward")
  ret half %r
}

; CHECK-LABEL: @downward(
; CHECK-NEXT: ret half {{0xHBC01|-1.000980e.00}}
define half @downward() {
  %r = call half @llvm.fptrunc.round(float 0xBFF0000020000000, metadata !"round.downward")
  ret half %r
}

; CHECK-LABEL: @towards_zero_stays_finite(
; CHECK-NEXT: ret half {{0xH7BFF|6.550400e.04}}
define half @towards_zero_stays_finite() {
  %r = call half @llvm.fptrunc.round(float 1.0e6, metadata !"round.towardzero")
  ret half %r
}

; CHECK-LABEL: @fused_half_rounds_once(
; CHECK-NEXT: ret half {{0xH3E01|1.500980e.00}}
define half @fused_half_rounds_once() {
  %r = call half @llvm.fma(half 0xH3E00, half 0xH3C01, half 0xH8001)
  ret half %r
}

; CHECK-LABEL: @to_storage(
; CHECK-NEXT: ret i16 -16384
define i16 @to_storage() {
  %r = call i16 @llvm.convert.to.fp16(double -2.0)
  ret i16 %r
}

; CHECK-LABEL: @constrained_comparison(
; CHECK-NEXT: ret i1 true
define i1 @constrained_comparison() {
  %r = call i1 @llvm.experimental.constrained.fcmp(float 1.0, float 0x7FF8000000000000, metadata !"ult", metadata !"fpexcept.strict")
  ret i1 %r
}
