; The atomics that become loops, contended by 1,000 work-items. The narrow ones share their words.
; RUN: %drivers %s narrow --global 1000 'u8[]=0,0,255,0' + words --global 1000 'u32[]=0,0,2500,0' 'f32[]=0,-1' \
; RUN:   + private 'u8[]=3,0' | FileCheck %s --match-full-lines
; RUN: %forward %s --spirv-ext=+SPV_EXT_shader_atomic_float_add | FileCheck %s --check-prefix=EXTENSION
target triple = "spir64"

; CHECK: narrow.0: 232 199 128 208
define spir_kernel void @narrow(ptr addrspace(1) %p) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %remainder = urem i64 %id, 200
  %byte = trunc i64 %remainder to i8
  %p1 = getelementptr i8, ptr addrspace(1) %p, i64 1
  %p2 = getelementptr i8, ptr addrspace(1) %p, i64 2
  %p3 = getelementptr i8, ptr addrspace(1) %p, i64 3
  atomicrmw add ptr addrspace(1) %p, i8 1 monotonic
  atomicrmw umax ptr addrspace(1) %p1, i8 %byte acq_rel
  %high = or i8 %byte, 128
  atomicrmw and ptr addrspace(1) %p2, i8 %high monotonic
  br label %retry

retry:
  %seen = load atomic i8, ptr addrspace(1) %p3 monotonic, align 1
  %next = add i8 %seen, 2
  %pair = cmpxchg ptr addrspace(1) %p3, i8 %seen, i8 %next seq_cst monotonic
  %done = extractvalue {i8, i1} %pair, 1
  br i1 %done, label %exit, label %retry

exit:
  ret void
}

; CHECK: words.0: 6 1 1 0
; CHECK: words.1: -500 999
; EXTENSION: OpAtomicFAddEXT
define spir_kernel void @words(ptr addrspace(1) %p, ptr addrspace(1) %f) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p1 = getelementptr i32, ptr addrspace(1) %p, i64 1
  %p2 = getelementptr i32, ptr addrspace(1) %p, i64 2
  %p3 = getelementptr i32, ptr addrspace(1) %p, i64 3
  atomicrmw uinc_wrap ptr addrspace(1) %p, i32 6 monotonic
  atomicrmw udec_wrap ptr addrspace(1) %p1, i32 6 monotonic
  atomicrmw usub_cond ptr addrspace(1) %p2, i32 3 monotonic
  atomicrmw nand ptr addrspace(1) %p3, i32 -1 monotonic
  atomicrmw fsub ptr addrspace(1) %f, float 0.5 monotonic
  %f1 = getelementptr float, ptr addrspace(1) %f, i64 1
  %number = uitofp i64 %id to float
  atomicrmw fmaximum ptr addrspace(1) %f1, float %number monotonic
  ret void
}

; CHECK: private.0: 3 8
define spir_kernel void @private(ptr addrspace(1) %p) {
  %cell = alloca i8
  %first = load i8, ptr addrspace(1) %p
  store atomic i8 %first, ptr %cell release, align 1
  atomicrmw add ptr %cell, i8 5 seq_cst
  %pair = cmpxchg ptr %cell, i8 0, i8 1 seq_cst seq_cst
  %old = extractvalue {i8, i1} %pair, 0
  %q = getelementptr i8, ptr addrspace(1) %p, i64 1
  store i8 %old, ptr addrspace(1) %q
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
