; Order and scope reach the PTX.
; RUN: %each-ptx %s CHECK
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry orders(
define ptx_kernel void @orders(ptr addrspace(1) %global, ptr %flat, i32 %n, i64 %wide, float %x) {
  ; CHECK: atom.relaxed.cta.global.add.u32
  atomicrmw add ptr addrspace(1) %global, i32 %n syncscope("block") monotonic
  ; CHECK: atom.acquire.gpu.global.max.s64
  atomicrmw max ptr addrspace(1) %global, i64 %wide syncscope("device") acquire
  ; CHECK: atom.release.sys.global.exch.b32
  atomicrmw xchg ptr %flat, i32 %n release
  ; CHECK: fence.sc.sys;
  ; CHECK: atom.acq_rel.sys.global.add.f32
  atomicrmw fadd ptr addrspace(1) %global, float %x seq_cst
  ; CHECK: atom.acq_rel.gpu.global.cas.b32
  cmpxchg ptr addrspace(1) %global, i32 0, i32 %n syncscope("device") release acquire
  ; CHECK: ld.acquire.cta.global.b32
  %seen = load atomic i32, ptr addrspace(1) %global syncscope("block") acquire, align 4
  ; CHECK: fence.acq_rel.gpu;
  fence syncscope("device") release
  ; CHECK: st.release.sys.global.b32
  store atomic i32 %seen, ptr %flat release, align 4
  ret void
}

@counter = internal addrspace(3) global i32 undef

; CHECK-LABEL: .entry others(
define ptx_kernel void @others(ptr addrspace(1) %global, ptr %holder, i8 %byte) {
  ; CHECK: atom.relaxed.cta.shared.min.u32
  atomicrmw umin ptr addrspacecast (ptr addrspace(3) @counter to ptr), i32 3 syncscope("block") monotonic
  ; CHECK: atom.acquire.gpu.global.cas.b32
  atomicrmw nand ptr addrspace(1) %global, i8 %byte syncscope("device") acquire
  ; An address that may be the thread's own is tested, since PTX has no atomics there.
  ; CHECK: isspacep.local
  ; CHECK: atom.relaxed.sys.or.b32
  %unknown = load ptr, ptr %holder
  atomicrmw or ptr %unknown, i32 1 monotonic
  ret void
}
