; The hint came with SPIR-V 1.6.
; RUN: %forward %s | FileCheck %s --implicit-check-not=Nontemporal
; RUN: %forward %s --spirv-max-version=1.6 | FileCheck %s --check-prefix=KEPT
; CHECK: OpImageRead
; KEPT: OpImageRead {{.*}} Nontemporal

target triple = "spir64"

%image = type target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0)
declare <4 x float> @__spirv_ImageRead(%image, i32, i32)

define spir_func <4 x float> @first(%image %image) {
  %texel = call <4 x float> @__spirv_ImageRead(%image %image, i32 0, i32 16384)
  ret <4 x float> %texel
}
