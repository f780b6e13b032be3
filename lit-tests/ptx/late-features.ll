; What is newer than a reader is lowered or left out.
; UNSUPPORTED: llvm-21
; RUN: %typed %s | FileCheck %s --check-prefixes=CHECK,TYPED --implicit-check-not='{{fneg|freeze|poison|noundef}}'
; RUN: %opaque %s | FileCheck %s --check-prefixes=CHECK,OPAQUE
; RUN: %typed %s > %t && %opaque %s >> %t
; RUN: not grep -E 'smax|\.sat|ucmp|nneg|disjoint|samesign|range\(|captures|dead_on|mustprogress|splat|llvm\.round|frem' %t
; RUN: %ptx %s --backend llvm --arch sm_80
target triple = "nvptx64-nvidia-cuda"

; TYPED: define i32 @integers(i32 %a, i32 %b, i8* nocapture %p) convergent readnone {
; OPAQUE: define noundef i32 @integers(i32 %a, i32 %b, ptr nocapture %p) convergent memory(none) {
define noundef i32 @integers(i32 range(i32 0, 9) %a, i32 %b, ptr captures(none) dead_on_return %p) mustprogress memory(none) {
  ; CHECK: icmp sgt i32 %a, %b
  %greater = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  %sum = call i32 @llvm.uadd.sat.i32(i32 %greater, i32 %b)
  %order = call i8 @llvm.ucmp.i8.i32(i32 %sum, i32 %a)
  ; CHECK: %wide = zext i8 %order to i32
  %wide = zext nneg i8 %order to i32
  ; CHECK: %both = or i32 %wide, %a
  %both = or disjoint i32 %wide, %a
  ; OPAQUE: %frozen = freeze i32 %b
  %frozen = freeze i32 %b
  %less = icmp samesign ult i32 %both, %frozen
  ; TYPED: select i1 %less, i32 %both, i32 undef
  ; OPAQUE: select i1 %less, i32 %both, i32 poison
  %result = select i1 %less, i32 %both, i32 poison
  ret i32 %result
}

; CHECK-LABEL: @floats(
define <2 x float> @floats(<2 x float> %v, float %x) {
  ; TYPED: %negated = fsub float 0x8000000000000000, %x
  ; OPAQUE: %negated = fneg float %x
  %negated = fneg float %x
  ; libNVVM would round ties to even, and compute the remainder by division.
  %rounded = call float @llvm.round.f32(float %negated)
  ; CHECK: call float @__nv_fmodf(
  %rest = frem float %rounded, %x
  %with = insertelement <2 x float> %v, float %rest, i32 0
  ; CHECK: fadd nnan <2 x float> %with, <float 0x3FF0000000000000, float 0x3FF0000000000000>
  %sum = fadd nnan <2 x float> %with, splat (float 1.0)
  ret <2 x float> %sum
}

; CHECK-LABEL: @memory(
define void @memory(ptr %to, i64 %size) {
  %own = alloca [64 x i8]
  ; CHECK-NOT: @llvm.lifetime
  call void @llvm.lifetime.start.p0(ptr %own)
  call void @llvm.memset.p0.i64(ptr %own, i8 1, i64 64, i1 false)
  ; TYPED: call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %to,
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr %own, i64 %size, i1 false)
  ret void
}

; CHECK-LABEL: @wide$2eint(
define i64 @wide.int(i64 %a, float %x) {
  %big = fptoui float %x to i128
  %frozen = freeze i128 %big
  %divisor = zext i64 %a to i128
  %quotient = udiv i128 %frozen, %divisor
  %low = trunc i128 %quotient to i64
  ret i64 %low
}
