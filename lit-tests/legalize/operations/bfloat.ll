; Without its extension, bfloat is kept as i16 and computed as float. Conversions round once.
; RUN: %drivers %s brain 'x16[]=3f80,3b80,0,0' f64=1.00390625000001 i32=-16842753 | FileCheck %s --match-full-lines
; RUN: %legalize %s --spirv-ext=+SPV_KHR_bfloat16 | FileCheck %s --check-prefix=EXTENSION
; RUN: %forward %s --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic | grep BFloat16TypeKHR
target triple = "spir64"

; CHECK: brain.0: 3f80 bf80 3f81 cb81
; EXTENSION: fpext bfloat %a to float
; EXTENSION: fadd float
; EXTENSION: fptrunc double %d to bfloat
define spir_kernel void @brain(ptr addrspace(1) %p, double %d, i32 %n) {
  %in = load <2 x bfloat>, ptr addrspace(1) %p
  %a = extractelement <2 x bfloat> %in, i32 0
  %b = extractelement <2 x bfloat> %in, i32 1
  %tie = fadd bfloat %a, %b
  %negated = fneg bfloat %a
  %least = call bfloat @llvm.minnum(bfloat %negated, bfloat 0xR4000)
  %narrowed = fptrunc double %d to bfloat
  %converted = sitofp i32 %n to bfloat
  %v0 = insertelement <4 x bfloat> poison, bfloat %tie, i32 0
  %v1 = insertelement <4 x bfloat> %v0, bfloat %least, i32 1
  %v2 = insertelement <4 x bfloat> %v1, bfloat %narrowed, i32 2
  %v3 = insertelement <4 x bfloat> %v2, bfloat %converted, i32 3
  store <4 x bfloat> %v3, ptr addrspace(1) %p
  ret void
}
