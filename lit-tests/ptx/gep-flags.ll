; A flag is written where the reader knows it, and is otherwise dropped. None is promoted.
; RUN: %typed %s | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: %opaque %s | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: %opaque %s --backend libnvvm | FileCheck %s --check-prefixes=CHECK,NEW
target triple = "nvptx64-nvidia-cuda"

define ptr @steps(ptr %p, i64 %i) {
  ; CHECK: %plain = getelementptr i8,
  %plain = getelementptr i8, ptr %p, i64 %i
  ; CHECK: %inside = getelementptr inbounds i8,
  %inside = getelementptr inbounds i8, ptr %plain, i64 %i
  ; OLD: %signed = getelementptr i8,
  ; NEW: %signed = getelementptr nusw i8,
  %signed = getelementptr nusw i8, ptr %inside, i64 %i
  ; OLD: %unsigned = getelementptr i8,
  ; NEW: %unsigned = getelementptr nuw i8,
  %unsigned = getelementptr nuw i8, ptr %signed, i64 %i
  ; OLD: %both = getelementptr inbounds i8,
  ; NEW: %both = getelementptr inbounds nuw i8,
  %both = getelementptr inbounds nuw i8, ptr %unsigned, i64 %i
  ret ptr %both
}
