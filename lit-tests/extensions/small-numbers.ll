; DEFINE: %{on} = --spirv-ext=+SPV_EXT_float8,+SPV_EXT_ocp_microscaling_types,+SPV_INTEL_int4
; RUN: %forward %s %{on} | FileCheck %s
; RUN: %roundtrip %s %{on} | FileCheck %s --check-prefix=BACK
; RUN: not llvm-spirv-rs %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=OFF
; OFF: help: pass --spirv-ext=+SPV_EXT_float8
target triple = "spir64-unknown-unknown"

; CHECK: OpDecorate %[[CLAMPED:[0-9]+]] SaturatedToLargestFloat8NormalConversionEXT
; CHECK: %[[CLAMPED]] = OpFConvert %fp8e5m2 %x
; CHECK-NEXT: OpBitcast %uchar %[[CLAMPED]]
; BACK: call spir_func i8 @_Z43__builtin_spirv_ClampConvertFP16ToE5M2INTELDh(half %x)
define spir_func i8 @clamped(half %x) {
  %y = call spir_func i8 @_Z43__builtin_spirv_ClampConvertFP16ToE5M2INTELDh(half %x)
  ret i8 %y
}

; CHECK: %[[LANES:[0-9]+]] = OpBitcast %v4fp4e2m1 %packed
; CHECK-NEXT: OpFConvert %v4half %[[LANES]]
; BACK: %[[LANES:[0-9]+]] = bitcast i16 %packed to <4 x i4>
; BACK-NEXT: @_Z36__builtin_spirv_ConvertE2M1ToFP16EXTDv4_i(<4 x i4> %[[LANES]])
define spir_func <4 x half> @unpacked(i16 %packed) {
  %y = call spir_func <4 x half> @_Z36__builtin_spirv_ConvertE2M1ToFP16EXTs(i16 %packed)
  ret <4 x half> %y
}

; CHECK: OpConvertSToF %half %nibble
; BACK: @_Z38__builtin_spirv_ConvertInt4ToFP16INTELi(i4 %nibble)
define spir_func half @signed(i4 %nibble) {
  %y = call spir_func half @_Z38__builtin_spirv_ConvertInt4ToFP16INTELi(i4 %nibble)
  ret half %y
}

declare spir_func i8 @_Z43__builtin_spirv_ClampConvertFP16ToE5M2INTELDh(half)
declare spir_func <4 x half> @_Z36__builtin_spirv_ConvertE2M1ToFP16EXTs(i16)
declare spir_func half @_Z38__builtin_spirv_ConvertInt4ToFP16INTELi(i4)
