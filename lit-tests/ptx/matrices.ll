; Tensor cores' intrinsics give the instructions through libNVVM that LLVM's own generator writes for them. ptxas checks
; the number of registers in each operand.
; UNSUPPORTED: llvm-21
; RUN: %ptx %s --arch sm_90 | FileCheck %s
; RUN: %ptx %s --arch sm_120 | FileCheck %s
; RUN: %ptx %s --arch sm_90 --backend llvm | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

define void @all(ptr addrspace(3) %s, ptr %p, i32 %i, float %f, double %d, <2 x half> %h) {
  ; CHECK-DAG: ldmatrix.sync.aligned.m8n8.x1.shared.b16{{[[:space:]]}}
  %r0 = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(
    ptr addrspace(3) %s)
  store volatile i32 %r0, ptr %p
  ; CHECK-DAG: ldmatrix.sync.aligned.m8n8.x4.trans.b16{{[[:space:]]}}
  %r1 = call { i32, i32, i32, i32 } @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x4.trans.b16.p0(
    ptr %p)
  store volatile { i32, i32, i32, i32 } %r1, ptr %p
  ; CHECK-DAG: stmatrix.sync.aligned.m8n8.x2.shared.b16{{[[:space:]]}}
  call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x2.b16.p3(
    ptr addrspace(3) %s, i32 %i, i32 %i)
  ; CHECK-DAG: wmma.load.a.sync.aligned.row.m16n16k16.shared.f16{{[[:space:]]}}
  %r3 = call { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } @llvm.nvvm.wmma.m16n16k16.load.a.row.stride.f16.p3(
    ptr addrspace(3) %s, i32 %i)
  store volatile { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %r3, ptr %p
  ; CHECK-DAG: wmma.load.b.sync.aligned.col.m32n8k16.s8{{[[:space:]]}}
  %r4 = call i32 @llvm.nvvm.wmma.m32n8k16.load.b.col.s8.p0(
    ptr %p)
  store volatile i32 %r4, ptr %p
  ; CHECK-DAG: wmma.store.d.sync.aligned.col.m16n16k16.f32{{[[:space:]]}}
  call void @llvm.nvvm.wmma.m16n16k16.store.d.col.stride.f32.p0(
    ptr %p, float %f, float %f, float %f, float %f, float %f, float %f,
    float %f, float %f, i32 %i)
  ; CHECK-DAG: wmma.mma.sync.aligned.row.col.m32n8k16.f32.f16{{[[:space:]]}}
  %r6 = call { float, float, float, float, float, float, float, float } @llvm.nvvm.wmma.m32n8k16.mma.row.col.f32.f16(
    <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h,
    <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h,
    <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h)
  store volatile { float, float, float, float, float, float, float, float } %r6, ptr %p
  ; CHECK-DAG: wmma.mma.sync.aligned.row.col.m8n32k16.s32.u8.u8.s32.satfinite{{[[:space:]]}}
  %r7 = call { i32, i32, i32, i32, i32, i32, i32, i32 } @llvm.nvvm.wmma.m8n32k16.mma.row.col.u8.satfinite(
    i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, i32 %i,
    i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, i32 %i)
  store volatile { i32, i32, i32, i32, i32, i32, i32, i32 } %r7, ptr %p
  ; CHECK-DAG: wmma.mma.sync.aligned.row.col.m8n8k4.rz.f64.f64.f64.f64{{[[:space:]]}}
  %r8 = call { double, double } @llvm.nvvm.wmma.m8n8k4.mma.row.col.rz.f64(
    double %d, double %d, double %d, double %d)
  store volatile { double, double } %r8, ptr %p
  ; CHECK-DAG: wmma.mma.xor.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32{{[[:space:]]}}
  %r9 = call { i32, i32 } @llvm.nvvm.wmma.m8n8k128.mma.xor.popc.row.col.b1(
    i32 %i, i32 %i, i32 %i, i32 %i)
  store volatile { i32, i32 } %r9, ptr %p
  ; CHECK-DAG: mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32{{[[:space:]]}}
  %r10 = call { float, float, float, float } @llvm.nvvm.mma.m16n8k16.row.col.f32.f32(
    <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, <2 x half> %h, float %f,
    float %f, float %f, float %f)
  store volatile { float, float, float, float } %r10, ptr %p
  ; CHECK-DAG: mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32{{[[:space:]]}}
  %r11 = call { float, float, float, float } @llvm.nvvm.mma.m16n8k8.row.col.tf32(
    i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, float %f,
    float %f, float %f, float %f)
  store volatile { float, float, float, float } %r11, ptr %p
  ; CHECK-DAG: mma.sync.aligned.m16n8k32.row.col.satfinite.s32.s8.u8.s32{{[[:space:]]}}
  %r12 = call { i32, i32, i32, i32 } @llvm.nvvm.mma.m16n8k32.row.col.satfinite.s8.u8(
    i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, i32 %i,
    i32 %i, i32 %i, i32 %i)
  store volatile { i32, i32, i32, i32 } %r12, ptr %p
  ; CHECK-DAG: mma.sync.aligned.m16n8k128.row.col.s32.b1.b1.s32.and.popc{{[[:space:]]}}
  %r13 = call { i32, i32, i32, i32 } @llvm.nvvm.mma.and.popc.m16n8k128.row.col.b1(
    i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, i32 %i, i32 %i)
  store volatile { i32, i32, i32, i32 } %r13, ptr %p
  ret void
}
