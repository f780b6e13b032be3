; What is legal stays as it is: i1 outside memory, and the types that an allowed extension adds.

; RUN: llvm-spirv-rs %s --emit legal-ir -o %t.ll \
; RUN:   --spirv-ext=+SPV_INTEL_arbitrary_precision_integers,+SPV_INTEL_vector_compute,+SPV_INTEL_masked_gather_scatter
; RUN: opt -S %s | sed -n '/^define/,/^}/p' > %t.before
; RUN: opt -S %t.ll | sed -n '/^define/,/^}/p' | diff %t.before -

; Each extension keeps only its own types.
; RUN: %legalize %s --spirv-ext=+SPV_ALTERA_arbitrary_precision_integers | FileCheck %s --check-prefix=WIDTHS
; WIDTHS-COUNT-5: mul nsw i24
; RUN: %legalize %s --spirv-ext=+SPV_INTEL_vector_compute | FileCheck %s --check-prefix=LENGTHS
; LENGTHS: fadd <5 x float>
; LENGTHS-NOT: i24

target triple = "spir64"

define spir_func { i32, i1 } @booleans(<4 x i1> %mask, i1 %flag) {
  %flipped = xor <4 x i1> %mask, splat (i1 true)
  %lane = extractelement <4 x i1> %flipped, i32 1
  %same = icmp eq i1 %lane, %flag
  %pair = insertvalue { i32, i1 } zeroinitializer, i1 %same, 1
  ret { i32, i1 } %pair
}

define spir_func void @extended(ptr %p, ptr %q, ptr %r) {
  %reals = load <5 x float>, ptr %q
  %sum = fadd <5 x float> %reals, %reals
  store <5 x float> %sum, ptr %q
  %odd = load <5 x i24>, ptr %p
  %square = mul nsw <5 x i24> %odd, %odd
  store <5 x i24> %square, ptr %p
  %pair = getelementptr i8, ptr %p, <2 x i64> <i64 1, i64 2>
  store <2 x ptr> %pair, ptr %r
  ret void
}
