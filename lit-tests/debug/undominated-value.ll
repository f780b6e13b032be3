; A debug record may name a value that was not computed on every path to it. The variable has no location there.
; RUN: %roundtrip %s | FileCheck %s
; RUN: %roundtrip %s --spirv-debug-info-version=nonsemantic-shader-100 | FileCheck %s
target triple = "spir64-unknown-unknown"

define spir_func i32 @pick(i1 %which, i32 %x) !dbg !3 {
entry:
  %early = add i32 %x, 1
  br i1 %which, label %left, label %right
left:
; CHECK: #dbg_value(i32 %doubled,
  %doubled = shl i32 %x, 1
    #dbg_value(i32 %doubled, !4, !DIExpression(), !5)
  ret i32 %doubled, !dbg !5
right:
; CHECK: #dbg_value({{.*}} {{undef|poison}},
; CHECK-NEXT: #dbg_value(i32 %early,
    #dbg_value(i32 %doubled, !4, !DIExpression(), !5)
    #dbg_value(i32 %early, !4, !DIExpression(), !5)
  ret i32 %early, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "pick.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "pick", file: !1, line: 4, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "result", scope: !3, file: !1, line: 5, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 6, scope: !3)
