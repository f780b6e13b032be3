; A Rust enum becomes a union, and a location that the set cannot express becomes undefined.
; LLVM 21 has no DW_OP_neg.
; UNSUPPORTED: llvm-21
; RUN: %roundtrip %s | FileCheck %s

; CHECK: #dbg_value(i32 %{{.*}}, ![[#]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; CHECK: #dbg_value(i32 undef, ![[#]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
; CHECK-DAG: !DICompositeType(tag: DW_TAG_union_type, name: "Maybe", {{.*}}size: 64
; CHECK-DAG: !DIDerivedType(tag: DW_TAG_member, name: "Some", {{.*}}size: 32, offset: 32
; CHECK-DAG: !DILocation(line: 4, column: 7

target triple = "spir64-unknown-unknown"

define spir_kernel void @test(i32 %tag) !dbg !3 {
    #dbg_value(i32 %tag, !4, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !5)
    #dbg_value(i32 %tag, !4, !DIExpression(DW_OP_neg, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32), !5)
  ret void, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "lib.rs", directory: "src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "test", file: !1, line: 3, type: !DISubroutineType(types: !{null}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "maybe", scope: !3, file: !1, line: 4, type: !6)
!5 = !DILocation(line: 4, column: 7, scope: !3)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "Maybe", file: !1, size: 64, elements: !{!7})
!7 = !DICompositeType(tag: DW_TAG_variant_part, scope: !6, size: 64, elements: !{!8}, discriminator: !9)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !7, baseType: !10, size: 32, offset: 32, extraData: i32 1)
!9 = !DIDerivedType(tag: DW_TAG_member, scope: !6, baseType: !10, size: 32, flags: DIFlagArtificial)
!10 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
