; Source lines reach the PTX, which stays a target that ptxas optimises.
; RUN: %each-ptx %s CHECK
; RUN: %ptx %s --arch sm_80 | FileCheck %s --check-prefix=FILES
; RUN: %ptx %s --arch sm_120 | FileCheck %s --check-prefix=FILES
; RUN: %ptx %s --arch sm_80 --backend llvm | FileCheck %s --check-prefix=FILES
; RUN: llvm-spirv-rs %s -o %t.spv && %ptx %t.spv --arch sm_80 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: .target sm_{{[0-9]+$}}
; CHECK-LABEL: .entry scale(
; CHECK: .loc {{[0-9]+}} 4 13
; CHECK: ld.global
; CHECK: .loc {{[0-9]+}} 21 5
; CHECK: mul.lo.s32
; CHECK: .loc {{[0-9]+}} 5 3
; CHECK: st.global
; FILES-DAG: .file {{[0-9]+}} "/src/scale.rs"
; FILES-DAG: .file {{[0-9]+}} "/src/caf%C3%A9 %22a%22%0A\\b.rs"
define ptx_kernel void @scale(ptr addrspace(1) %data) !dbg !4 {
  %value = load i32, ptr addrspace(1) %data, !dbg !8
    #dbg_value(i32 %value, !11, !DIExpression(), !8)
  %square = mul i32 %value, %value, !dbg !9
  store i32 %square, ptr addrspace(1) %data, !dbg !10
  ret void, !dbg !10
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "scale.rs", directory: "/src")
!3 = !DIFile(filename: "caf\C3\A9 \22a\22\0A\5Cb.rs", directory: "/src")
!4 = distinct !DISubprogram(name: "scale", scope: !2, file: !2, line: 3, type: !6, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "square<\C3\A9>\0A;", scope: !3, file: !3, line: 20, type: !6, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DISubroutineType(types: !{null})
!7 = distinct !DILexicalBlock(scope: !4, file: !2, line: 4, column: 1)
!8 = !DILocation(line: 4, column: 13, scope: !7)
!9 = !DILocation(line: 21, column: 5, scope: !5, inlinedAt: !10)
!10 = !DILocation(line: 5, column: 3, scope: !7)
!11 = !DILocalVariable(name: "value", scope: !7, file: !2, line: 4, type: !12)
!12 = !DIBasicType(name: "i32", size: 32, encoding: DW_ATE_signed)
