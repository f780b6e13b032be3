; A frozen load has one value, even if an optimiser can see that the memory is undefined.
; RUN: %roundtrip %s | opt -O2 -S | FileCheck %s
; RUN: %typed %s | FileCheck %s --check-prefix=TYPED
; TYPED-COUNT-3: %frozen = call i32 asm "mov.b32 $0, $1;", "=r,r"(i32 %value)
target triple = "nvptx64-nvidia-cuda"

@shared = internal addrspace(3) global [4 x i32] undef
@padded = internal addrspace(1) constant { i32, i32 } { i32 1, i32 undef }

; CHECK-LABEL: @unwritten(
; CHECK: load volatile i32, ptr addrspace(3)
define ptx_kernel void @unwritten(ptr %out) {
  %value = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @shared, i64 2)
  %frozen = freeze i32 %value
  store i32 %frozen, ptr %out
  ret void
}

; CHECK-LABEL: @padding(
; CHECK: load volatile i32, ptr addrspace(1)
define ptx_kernel void @padding(ptr %out) {
  %value = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @padded, i64 1)
  %frozen = freeze i32 %value
  store i32 %frozen, ptr %out
  ret void
}

; Only the host fills this buffer.
; CHECK-LABEL: @input(
; CHECK: load i32, ptr addrspace(1)
define ptx_kernel void @input(ptr readonly %in, ptr %out) {
  %value = load i32, ptr %in
  %frozen = freeze i32 %value
  store i32 %frozen, ptr %out
  ret void
}
