; Each result differs from what a driver gives if it fuses, reorders or estimates.
; RUN: %drivers %s exact 'in:x32[]=3f800800,bf801000,4b800000,3f800000' 'x32[4]' | FileCheck %s
; CHECK: exact.1: 00000000 33800000 00000000 3f800400

; RUN: %shader %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not=OpFmaKHR --implicit-check-not=DenormPreserve
; PLAIN-DAG: OpExecutionMode %exact{{.*}} RoundingModeRTE 32
; PLAIN-DAG: OpExecutionMode %exact{{.*}} SignedZeroInfNanPreserve 32
; PLAIN-DAG: NoContraction

; RUN: %shader %s --device=+fma,+subnormals32 | FileCheck %s --check-prefix=ABLE
; ABLE: DenormPreserve 32
; ABLE: OpFmaKHR

; RUN: llvm-extract --func=fast %s -o - | %shader - | FileCheck %s --check-prefix=FAST --implicit-check-not=NoContraction \
; RUN:   --implicit-check-not=OpFunctionCall
; FAST: OpFDiv
; FAST: Sqrt
; FAST: Sin
target triple = "spir64"

define spir_kernel void @exact(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %v = load <4 x float>, ptr addrspace(1) %in
  %a = extractelement <4 x float> %v, i32 0
  %b = extractelement <4 x float> %v, i32 1
  %large = extractelement <4 x float> %v, i32 2
  %one = extractelement <4 x float> %v, i32 3
  %square = fmul float %a, %a
  %unfused = fadd float %square, %b
  %fused = call float @llvm.fma.f32(float %a, float %a, float %b)
  %absorbed = fadd float %large, %one
  %lost = fsub float %absorbed, %large
  %root = call float @llvm.sqrt.f32(float %a)
  %r0 = insertelement <4 x float> poison, float %unfused, i32 0
  %r1 = insertelement <4 x float> %r0, float %fused, i32 1
  %r2 = insertelement <4 x float> %r1, float %lost, i32 2
  %r3 = insertelement <4 x float> %r2, float %root, i32 3
  store <4 x float> %r3, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @fast(float %x, float %y, ptr addrspace(1) %out) {
  %quotient = fdiv fast float %x, %y
  %root = call fast float @llvm.sqrt.f32(float %quotient)
  %sine = call fast float @llvm.sin.f32(float %root)
  store float %sine, ptr addrspace(1) %out
  ret void
}
