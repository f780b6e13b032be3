; Constructors run once, by ascending priority, before any work-item goes on. Equal priorities keep their order.
; RUN: %drivers %s read --global 4 --local 2 'u32[4]' + read 'u32[1]' | FileCheck %s
; CHECK: read.0: 7415 7415 7415 7415
; CHECK-NEXT: read.0: 7415

; Each list is one entry point. Destructors run by descending priority.
; RUN: %legalize %s | FileCheck %s --check-prefix=LAST
; LAST-LABEL: define {{.*}}spir_kernel void @Finalizer.
; LAST: call spir_func void @five()
; LAST-NEXT: call spir_func void @four()
target triple = "spir64-unknown-unknown"

%entry = type { i32, ptr, ptr }
@digits = internal addrspace(1) global i32 0
@llvm.global_ctors = appending global [4 x %entry] [
  %entry { i32 65535, ptr @five, ptr null }, %entry { i32 500, ptr @four, ptr null },
  %entry { i32 500, ptr @one, ptr null }, %entry { i32 102, ptr @seven, ptr null }]
@llvm.global_dtors = appending global [2 x %entry] [
  %entry { i32 102, ptr @four, ptr null }, %entry { i32 900, ptr @five, ptr null }]

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func void @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits
  ret void
}

define internal spir_func void @one() { call spir_func void @append(i32 1) ret void }
define internal spir_func void @four() { call spir_func void @append(i32 4) ret void }
define internal spir_func void @five() { call spir_func void @append(i32 5) ret void }
define internal spir_func void @seven() { call spir_func void @append(i32 7) ret void }

define spir_kernel void @read(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %digits = load i32, ptr addrspace(1) @digits
  store i32 %digits, ptr addrspace(1) %place
  ret void
}
