; The text format and the reports, judged by the Khronos translator.
; RUN: rm -rf %t && mkdir %t && cp %s %t/m.ll && llvm-spirv-rs %t/m.ll && llvm-spirv-rs -spirv-text %t/m.ll
; RUN: FileCheck %s < %t/m.spt
; RUN: llvm-spirv-rs -to-binary %t/m.spt -o - | cmp - %t/m.spv
; RUN: llvm-spirv-rs -to-text %t/m.spv -o - | cmp - %t/m.spt

; RUN: %{khronos} -to-binary %t/m.spt -o %t/theirs.spv && spirv-val %t/theirs.spv
; RUN: %{khronos} -to-text %t/m.spv -o %t/theirs.spt && %reverse %t/theirs.spt -spirv-text | FileCheck %s --check-prefix=IR

; RUN: %{khronos} --spec-const-info %t/m.spv > %t/info && llvm-spirv-rs --spec-const-info %t/m.spv | diff - %t/info
; RUN: %{khronos} --spirv-print-report %t/m.spv > %t/report && llvm-spirv-rs --spirv-print-report %t/m.spv | diff - %t/report

; CHECK: 119734787 65536
; CHECK: 2 Capability Addresses
; CHECK: 4 Decorate [[SCALE:[0-9]+]] SpecId 4
; CHECK: Decorate {{[0-9]+}} LinkageAttributes "root" Export
; CHECK: 4 SpecConstant [[FLOAT:[0-9]+]] [[SCALE]] 1073741824
; CHECK: 6 ExtInst [[FLOAT]] {{[0-9]+}} 1 sqrt [[SCALE]]
; IR: @_Z4sqrtf(float 2.0
target triple = "spir64-unknown-unknown"

define spir_func float @root() {
  %scale = call float @_Z20__spirv_SpecConstantif(i32 4, float 2.0)
  %root = call float @llvm.sqrt(float %scale)
  %on = call i1 @_Z20__spirv_SpecConstantib(i32 9, i1 true)
  %result = select i1 %on, float %root, float 0.0
  ret float %result
}

declare float @_Z20__spirv_SpecConstantif(i32, float)
declare i1 @_Z20__spirv_SpecConstantib(i32, i1)
