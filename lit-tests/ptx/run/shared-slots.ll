; `%array` is first used after the last use of `%kept`, but its lifetime starts before, once `@inner` is inlined.
; RUN: %cuda %s inlined 'u64[6]=10..' u64=1 + marked 'u64[6]=10..' u64=1 | FileCheck %s
; CHECK: inlined.0: 18 11 12 13 14 15
; CHECK: marked.0: 18 11 12 13 14 15
target triple = "nvptx64-nvidia-cuda"

define void @seven(ptr %variable, i64 %unused) noinline {
  store i64 7, ptr %variable
  ret void
}

define internal void @inner(ptr %out, i64 %index, ptr %kept) {
  %array = alloca [6 x i64]
  %value = load i64, ptr %kept
  %triple = mul i64 %value, 3
  store i64 %triple, ptr %out
  %is_idle = icmp eq i64 %index, 0
  br i1 %is_idle, label %done, label %work
work:
  call void @llvm.memcpy(ptr %array, ptr %out, i64 48, i1 false)
  %slot = getelementptr i64, ptr %array, i64 %index
  %other = load i64, ptr %slot
  %sum = add i64 %value, %other
  store i64 %sum, ptr %out
  br label %done
done:
  ret void
}

define ptx_kernel void @inlined(ptr %out, i64 %index) {
  %kept = alloca i64
  call void @seven(ptr %kept, i64 %index)
  call void @inner(ptr %out, i64 %index, ptr %kept)
  ret void
}

define ptx_kernel void @marked(ptr %out, i64 %index) {
  %kept = alloca i64
  %array = alloca [6 x i64]
  call void @seven(ptr %kept, i64 %index)
  call void @llvm.lifetime.start.p0(i64 48, ptr %array)
  %value = load i64, ptr %kept
  %triple = mul i64 %value, 3
  store i64 %triple, ptr %out
  %is_idle = icmp eq i64 %index, 0
  br i1 %is_idle, label %done, label %work
work:
  call void @llvm.memcpy(ptr %array, ptr %out, i64 48, i1 false)
  %slot = getelementptr i64, ptr %array, i64 %index
  %other = load i64, ptr %slot
  %sum = add i64 %value, %other
  store i64 %sum, ptr %out
  br label %done
done:
  call void @llvm.lifetime.end.p0(i64 48, ptr %array)
  ret void
}

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
