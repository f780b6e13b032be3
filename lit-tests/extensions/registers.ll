; RUN: %forward %s --spirv-ext=+SPV_INTEL_maximum_registers | FileCheck %s --implicit-check-not=UserSemantic
; RUN: %roundtrip %s --spirv-ext=+SPV_INTEL_maximum_registers > %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: %forward %t.ll --spirv-ext=+SPV_INTEL_maximum_registers | FileCheck %s
; RUN: %forward %s | FileCheck %s --check-prefix=CORE --implicit-check-not=Registers

; CHECK: OpExecutionMode %literal MaximumRegistersINTEL 2
; CHECK: OpExecutionModeId %by_id MaximumRegistersIdINTEL %uint_96
; CHECK: OpExecutionMode %named NamedMaximumRegistersINTEL AutoINTEL

; BACK: = !{ptr @literal, i32 6461, i32 2}
; BACK: = !{ptr @by_id, i32 6462, [[COUNT:![0-9]+]]}
; BACK: [[COUNT]] = !{i32 96}
; BACK: = !{ptr @named, i32 6463, !"AutoINTEL"}

; CORE: OpDecorate %literal UserSemantic "num-thread-per-eu 4"

target triple = "spir64"

define spir_kernel void @literal() !RegisterAllocMode !{i32 2} {
  ret void
}

define spir_kernel void @by_id() !RegisterAllocMode !{!{i32 96}} {
  ret void
}

define spir_kernel void @named() !RegisterAllocMode !{!"AutoINTEL"} {
  ret void
}
