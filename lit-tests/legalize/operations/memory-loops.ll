; PoCL puts barriers into a loop that counts up to a bound which all work-items share, and then loses code if branches
; lead around it. So the loops that intrinsics become count down.
; RUN: %drivers %s shift 'u8[8]=1..' u64=3 + shift 'u8[8]=1..' u64=4 | FileCheck %s --match-full-lines
; RUN: %legalize %s | FileCheck %s --check-prefix=LEGAL
; CHECK: shift.0: 0 0 4 4 5 6 7 99
; CHECK-NEXT: shift.0: 0 0 0 0 0 6 7 8
target triple = "spir64-unknown-unknown"

define spir_kernel void @shift(ptr addrspace(1) %p, i64 %n) {
entry:
  %second = getelementptr i8, ptr addrspace(1) %p, i64 1
  call void @llvm.memset(ptr addrspace(1) %p, i8 0, i64 %n, i1 false)
  %is_odd = trunc i64 %n to i1
  br i1 %is_odd, label %down, label %up
down:
  %last = getelementptr i8, ptr addrspace(1) %p, i64 7
  store i8 99, ptr addrspace(1) %last
  call void @llvm.memmove(ptr addrspace(1) %p, ptr addrspace(1) %second, i64 %n, i1 false)
  ret void
up:
  call void @llvm.memmove(ptr addrspace(1) %second, ptr addrspace(1) %p, i64 %n, i1 false)
  ret void
}

; LEGAL-LABEL: define {{.*}} @expanded.memmove
; LEGAL: [[REMAINING:%.+]] = phi i64
; LEGAL-NEXT: icmp ne i64 [[REMAINING]], 0
; LEGAL-LABEL: define {{.*}} @expanded.memset
; LEGAL: [[REMAINING:%.+]] = phi i64
; LEGAL-NEXT: icmp ne i64 [[REMAINING]], 0
