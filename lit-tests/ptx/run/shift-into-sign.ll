; A shift into the sign bit is no multiplication by a signed power of two.
; RUN: %cuda %s wide 'i64[1]' i32=-1 + narrow 'i32[1]' i16=-1 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK: wide.0: -2147483648
define ptx_kernel void @wide(ptr %out, i32 %flag) {
  %sign = shl nsw i32 %flag, 31
  %extended = sext i32 %sign to i64
  store i64 %extended, ptr %out
  ret void
}

; CHECK: narrow.0: -32768
define ptx_kernel void @narrow(ptr %out, i16 %flag) {
  %sign = shl nsw i16 %flag, 15
  %extended = sext i16 %sign to i32
  store i32 %extended, ptr %out
  ret void
}
