; RUN: %forward %s | FileCheck %s
; RUN: llvm-spirv-rs %s -o %t.spv
; RUN: %reverse %t.spv --spec-const='1:i32:-5 2:f32:0x40000000' | FileCheck %s --check-prefix=SET
; RUN: not llvm-spirv-rs -r %t.spv --spec-const=1:i8:256 2>&1 | FileCheck %s --check-prefix=ERROR
; CHECK: OpDecorate %count SpecId 1
; CHECK: %count = OpSpecConstant %uint 10
; CHECK: %both = OpSpecConstantComposite %{{.*}} %count %scale
; SET: ret {{.*}} { i32 -5, float 2.000000e+00 }
; ERROR: bad --spec-const item '1:i8:256': the value does not fit i8
target triple = "spir64-unknown-unknown"

declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare float @_Z20__spirv_SpecConstantif(i32, float)
declare { i32, float } @_Z29__spirv_SpecConstantCompositeif(i32, float)
define spir_func { i32, float } @settings() {
  %count = call i32 @_Z20__spirv_SpecConstantii(i32 1, i32 10)
  %scale = call float @_Z20__spirv_SpecConstantif(i32 2, float 0.5)
  %both = call { i32, float } @_Z29__spirv_SpecConstantCompositeif(i32 %count, float %scale)
  ret { i32, float } %both
}
