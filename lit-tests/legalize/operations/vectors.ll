; Reductions and rearrangements, on constants so that the expansions fold to their values.
; UNSUPPORTED: llvm-21
; RUN: %legalize %s --spirv-ext-inst=none | FileCheck %s
target triple = "spir64"

; CHECK-LABEL: @reduce_odd_length(
; CHECK-NEXT: ret i32 2310
define i32 @reduce_odd_length() {
  %r = call i32 @llvm.vector.reduce.mul(<5 x i32> <i32 2, i32 3, i32 5, i32 7, i32 11>)
  ret i32 %r
}

; CHECK-LABEL: @reduce_halves(
; CHECK-NEXT: ret i32 -2
define i32 @reduce_halves() {
  %r = call i32 @llvm.vector.reduce.smin(<8 x i32> <i32 4, i32 3, i32 9, i32 -2, i32 0, i32 8, i32 -1, i32 5>)
  ret i32 %r
}

; CHECK-LABEL: @reduce_in_order(
; CHECK-NEXT: ret float 1.000000e+00
define float @reduce_in_order() {
  %r = call float @llvm.vector.reduce.fadd(float 1.0e8, <4 x float> <float 1.0, float 1.0, float -1.0e8, float 1.0>)
  ret float %r
}

; CHECK-LABEL: @reduce_partly(
; CHECK-NEXT: ret <2 x i32> <i32 14, i32 26>
define <2 x i32> @reduce_partly() {
  %r = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> <i32 10, i32 20>, <4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  ret <2 x i32> %r
}

; CHECK-LABEL: @reverse(
; CHECK-NEXT: ret <4 x i32> <i32 4, i32 3, i32 2, i32 1>
define <4 x i32> @reverse() {
  %r = call <4 x i32> @llvm.vector.reverse(<4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  ret <4 x i32> %r
}

; CHECK-LABEL: @extract(
; CHECK-NEXT: ret <2 x i32> <i32 3, i32 4>
define <2 x i32> @extract() {
  %r = call <2 x i32> @llvm.vector.extract(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, i64 2)
  ret <2 x i32> %r
}

; CHECK-LABEL: @insert(
; CHECK-NEXT: ret <4 x i32> <i32 1, i32 2, i32 8, i32 9>
define <4 x i32> @insert() {
  %r = call <4 x i32> @llvm.vector.insert(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <2 x i32> <i32 8, i32 9>, i64 2)
  ret <4 x i32> %r
}

; CHECK-LABEL: @splice_left(
; CHECK-NEXT: ret <4 x i32> <i32 2, i32 3, i32 4, i32 5>
define <4 x i32> @splice_left() {
  %r = call <4 x i32> @llvm.vector.splice.left(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 1)
  ret <4 x i32> %r
}

; CHECK-LABEL: @splice_right(
; CHECK-NEXT: ret <4 x i32> <i32 4, i32 5, i32 6, i32 7>
define <4 x i32> @splice_right() {
  %r = call <4 x i32> @llvm.vector.splice.right(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 1)
  ret <4 x i32> %r
}

; CHECK-LABEL: @interleave(
; CHECK-NEXT: ret <4 x i32> <i32 1, i32 3, i32 2, i32 4>
define <4 x i32> @interleave() {
  %r = call <4 x i32> @llvm.vector.interleave2(<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 4>)
  ret <4 x i32> %r
}

; CHECK-LABEL: @deinterleave(
; CHECK-NEXT: ret <2 x i32> <i32 1, i32 4>
define <2 x i32> @deinterleave() {
  %p = call {<2 x i32>, <2 x i32>, <2 x i32>} @llvm.vector.deinterleave3(<6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>)
  %r = extractvalue {<2 x i32>, <2 x i32>, <2 x i32>} %p, 0
  ret <2 x i32> %r
}

; CHECK-LABEL: @steps(
; CHECK-NEXT: ret <4 x i32> <i32 0, i32 1, i32 2, i32 3>
define <4 x i32> @steps() {
  %r = call <4 x i32> @llvm.stepvector()
  ret <4 x i32> %r
}

; CHECK-LABEL: @active_lanes_do_not_wrap(
; CHECK-NEXT: ret <4 x i1> <i1 true, i1 true, i1 false, i1 false>
define <4 x i1> @active_lanes_do_not_wrap() {
  %r = call <4 x i1> @llvm.get.active.lane.mask(i8 253, i8 255)
  ret <4 x i1> %r
}

; CHECK-LABEL: @first_set(
; CHECK-NEXT: ret i32 2
define i32 @first_set() {
  %r = call i32 @llvm.experimental.cttz.elts(<4 x i1> <i1 false, i1 false, i1 true, i1 true>, i1 false)
  ret i32 %r
}

; CHECK-LABEL: @none_set(
; CHECK-NEXT: ret i32 4
define i32 @none_set() {
  %r = call i32 @llvm.experimental.cttz.elts(<4 x i1> <i1 false, i1 false, i1 false, i1 false>, i1 false)
  ret i32 %r
}

; CHECK-LABEL: @last_active(
; CHECK-NEXT: ret i32 3
define i32 @last_active() {
  %r = call i32 @llvm.experimental.vector.extract.last.active(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i1> <i1 true, i1 false, i1 true, i1 false>, i32 9)
  ret i32 %r
}

; CHECK-LABEL: @compress(
; CHECK-NEXT: ret <4 x i32> <i32 2, i32 4, i32 7, i32 8>
define <4 x i32> @compress() {
  %r = call <4 x i32> @llvm.experimental.vector.compress(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i1> <i1 false, i1 true, i1 false, i1 true>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>)
  ret <4 x i32> %r
}

; CHECK-LABEL: @match(
; CHECK-NEXT: ret <4 x i1> <i1 false, i1 true, i1 false, i1 false>
define <4 x i1> @match() {
  %r = call <4 x i1> @llvm.experimental.vector.match(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <2 x i32> <i32 4, i32 2>, <4 x i1> <i1 true, i1 true, i1 true, i1 false>)
  ret <4 x i1> %r
}

; CHECK-LABEL: @vector_length(
; CHECK-NEXT: ret i32 8
define i32 @vector_length() {
  %r = call i32 @llvm.experimental.get.vector.length(i64 4294967297, i32 8, i1 false)
  ret i32 %r
}

; CHECK-LABEL: @predicated_division(
; CHECK-NEXT: ret <4 x i32> <i32 2, i32 6, i32 2, i32 8>
define <4 x i32> @predicated_division() {
  %r = call <4 x i32> @llvm.vp.udiv(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, <4 x i32> <i32 2, i32 0, i32 3, i32 0>, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, i32 3)
  ret <4 x i32> %r
}

; CHECK-LABEL: @predicated_reduction(
; CHECK-NEXT: ret i32 104
define i32 @predicated_reduction() {
  %r = call i32 @llvm.vp.reduce.add(i32 100, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, i32 3)
  ret i32 %r
}

; CHECK-LABEL: @predicated_merge(
; CHECK-NEXT: ret <4 x i32> <i32 1, i32 6, i32 3, i32 8>
define <4 x i32> @predicated_merge() {
  %r = call <4 x i32> @llvm.vp.merge(<4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 3)
  ret <4 x i32> %r
}

; CHECK-LABEL: @predicated_comparison(
; CHECK-NEXT: ret <4 x i1> <i1 true, i1 false, i1 false, i1 true>
define <4 x i1> @predicated_comparison() {
  %r = call <4 x i1> @llvm.vp.icmp(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 2, i32 2, i32 -1, i32 9>, metadata !"slt", <4 x i1> <i1 true, i1 true, i1 true, i1 true>, i32 4)
  ret <4 x i1> %r
}

; CHECK-LABEL: @predicated_reverse(
; CHECK-NEXT: ret <4 x i32> <i32 3, i32 2, i32 1,
define <4 x i32> @predicated_reverse() {
  %r = call <4 x i32> @llvm.experimental.vp.reverse(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i1> <i1 true, i1 true, i1 true, i1 true>, i32 3)
  ret <4 x i32> %r
}

; CHECK-LABEL: @predicated_splice(
; CHECK-NEXT: ret <4 x i32> <i32 3, i32 5, i32 6, i32 7>
define <4 x i32> @predicated_splice() {
  %r = call <4 x i32> @llvm.experimental.vp.splice(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 -1, <4 x i1> <i1 true, i1 true, i1 true, i1 true>, i32 3, i32 4)
  ret <4 x i32> %r
}
