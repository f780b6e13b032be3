; Hints leave nothing behind, and questions get the answers that are always safe.
; RUN: %legalize %s | FileCheck %s --implicit-check-not=@llvm. --implicit-check-not=convergencectrl
target triple = "spir64"

; CHECK-LABEL: @hints(
; CHECK-NEXT: call spir_func void @other(ptr noundef %p)
; CHECK-NEXT: ret ptr %p
define ptr @hints(ptr %p) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %scope = call ptr @llvm.invariant.start(i64 4, ptr %p)
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.sideeffect()
  call void @llvm.debugtrap()
  call void (...) @llvm.fake.use(ptr %p)
  call spir_func void @other(ptr noundef %p) [ "convergencectrl"(token %token) ]
  call void @llvm.invariant.end(ptr %scope, i64 4, ptr %p)
  %same = call ptr @llvm.launder.invariant.group(ptr %p)
  ret ptr %same
}

; CHECK-LABEL: @questions(
; CHECK-NEXT: select i1 false, i64 0, i64 -1
define i64 @questions(ptr %p, i32 %x) {
  %known = call i1 @llvm.is.constant(i32 %x)
  %least = call i64 @llvm.objectsize(ptr %p, i1 true, i1 false, i1 false)
  %most = call i64 @llvm.objectsize(ptr %p, i1 false, i1 false, i1 false)
  %r = select i1 %known, i64 %least, i64 %most
  ret i64 %r
}

declare spir_func void @other(ptr) convergent
