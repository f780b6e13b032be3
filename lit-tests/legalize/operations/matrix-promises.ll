; The expansions of the matrix intrinsics promise no more than the calls did.
; RUN: %legalize %s | FileCheck %s
target triple = "spir64"

; The columns start at bytes 0, 24 and 48.
; CHECK-LABEL: @constant_stride(
; CHECK: load i32, {{.*}}, align 16
; CHECK: load i32, {{.*}}, align 8
; CHECK: load i32, {{.*}}, align 16
define <3 x i32> @constant_stride(ptr %p) {
  %m = call <3 x i32> @llvm.matrix.column.major.load(ptr align 16 %p, i64 6, i1 false, i32 1, i32 3)
  ret <3 x i32> %m
}

; CHECK-LABEL: @any_stride(
; CHECK-NOT: {{inbounds|nuw|nsw}}
; CHECK: store volatile i32 {{.*}}, align 16
; CHECK-COUNT-3: store volatile i32 {{.*}}, align 4
define void @any_stride(<4 x i32> %m, ptr %p, i64 %stride) {
  call void @llvm.matrix.column.major.store(<4 x i32> %m, ptr align 16 %p, i64 %stride, i1 true, i32 2, i32 2)
  ret void
}

; CHECK-LABEL: @unaligned(
; CHECK-COUNT-2: load volatile i32, {{.*}}, align 1{{$}}
define <2 x i32> @unaligned(ptr %p) {
  %m = call <2 x i32> @llvm.matrix.column.major.load(ptr %p, i64 2, i1 true, i32 2, i32 1)
  ret <2 x i32> %m
}

; CHECK-LABEL: @flags(
; CHECK: fmul float
; CHECK: fadd float
; CHECK: fmul contract float
; CHECK: fadd contract float
; CHECK: fmul nnan ninf float
; CHECK: fadd nnan ninf float
define <2 x float> @flags(<4 x float> %m, <2 x float> %v) {
  %a = call <2 x float> @llvm.matrix.multiply(<4 x float> %m, <2 x float> %v, i32 2, i32 2, i32 1)
  %b = call ninf contract <2 x float> @llvm.matrix.multiply(<4 x float> %m, <2 x float> %a, i32 2, i32 2, i32 1)
  %c = call nnan ninf <2 x float> @llvm.matrix.multiply(<4 x float> %m, <2 x float> %b, i32 2, i32 2, i32 1)
  ret <2 x float> %c
}
