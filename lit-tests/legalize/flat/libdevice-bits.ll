; RUN: %drivers %s bits 'u32[7]=1144201745,2289526357,0,0,0,0,0' | FileCheck %s
; RUN: sed s/__nv_usad/__nv_unheard_of/ %s | not llvm-spirv-rs 2>&1 | FileCheck %s --check-prefix=ERROR
; The inputs are 0x44332211 and 0x88776655. The results are 0x88551122, 0xff551122, their difference plus 1, the high
; word of 1.0, 1.5 as a half, and 3.
; CHECK: bits.0: 2287276322 4283765026 1145324613 1072693248 15872 3 0
; ERROR: libdevice's __nv_unheard_of has no translation
; ERROR-NEXT: in function: bits
; ERROR: help: link libdevice in
target triple = "nvptx64-nvidia-cuda"

declare i32 @__nv_byte_perm(i32, i32, i32)
declare i32 @__nv_usad(i32, i32, i32)
declare i32 @__nv_double2hiint(double)
declare double @__nv_hiloint2double(i32, i32)
declare i16 @__nv_float2half_rn(float)
declare i64 @__nv_llroundf(float)

define ptx_kernel void @bits(ptr %io) {
  %both = load [2 x i32], ptr %io
  %low = extractvalue [2 x i32] %both, 0
  %high = extractvalue [2 x i32] %both, 1
  %picked = call i32 @__nv_byte_perm(i32 %low, i32 %high, i32 u0xf401)
  %signed = call i32 @llvm.nvvm.prmt(i32 %low, i32 %high, i32 u0xf401)
  %sum = call i32 @__nv_usad(i32 %low, i32 %high, i32 1)
  %one = call double @__nv_hiloint2double(i32 u0x3ff00000, i32 0)
  %word = call i32 @__nv_double2hiint(double %one)
  %half = call i16 @__nv_float2half_rn(float 1.5)
  %wide = zext i16 %half to i32
  %rounded = call i64 @__nv_llroundf(float 2.5)
  %narrow = trunc i64 %rounded to i32
  %r0 = insertvalue [6 x i32] poison, i32 %picked, 0
  %r1 = insertvalue [6 x i32] %r0, i32 %signed, 1
  %r2 = insertvalue [6 x i32] %r1, i32 %sum, 2
  %r3 = insertvalue [6 x i32] %r2, i32 %word, 3
  %r4 = insertvalue [6 x i32] %r3, i32 %wide, 4
  %r5 = insertvalue [6 x i32] %r4, i32 %narrow, 5
  store [6 x i32] %r5, ptr %io
  ret void
}
