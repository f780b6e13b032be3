; Address space 0 is shared with other threads, so what PTX lacks becomes a loop there too.
; RUN: %each-ptx %s CHECK
; RUN: %cuda %s count --global 256 --local 64 'u32[3]' | FileCheck %s --check-prefix=RESULT
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry float_maximum(
; CHECK: atom.relaxed.sys.cas.b32
define ptx_kernel void @float_maximum(ptr %flat, float %x) {
  atomicrmw fmax ptr %flat, float %x monotonic
  ret void
}

; CHECK-LABEL: .entry flag(
; CHECK: atom.acquire.sys.cas.b32
define ptx_kernel void @flag(ptr %flat) {
  atomicrmw xchg ptr %flat, i8 1 acquire
  ret void
}

; RESULT: count.0: 256 6 9
define ptx_kernel void @count(ptr %out) {
  atomicrmw add ptr %out, i16 1 monotonic
  %second = getelementptr i32, ptr %out, i64 1
  atomicrmw uinc_wrap ptr %second, i32 9 monotonic
  ; A byte of the thread's own has no word around it.
  %own = alloca i8, align 1
  store i8 7, ptr %own
  atomicrmw add ptr %own, i8 2 monotonic
  %nine = load i8, ptr %own
  %third = getelementptr i32, ptr %out, i64 2
  store atomic i8 %nine, ptr %third monotonic, align 1
  ret void
}
