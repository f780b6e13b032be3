; A pointer is cast wherever it is used at another type, and keeps its address space.
; RUN: %typed %s | FileCheck %s --implicit-check-not=' ptr '
; RUN: %opaque %s | FileCheck %s --check-prefix=OPAQUE --implicit-check-not=bitcast
target triple = "nvptx64-nvidia-cuda"

; CHECK: target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
; CHECK: !nvvmir.version = !{!0}
; CHECK: !0 = !{i32 2, i32 0, i32 3, i32 1}
; CHECK: %node = type { i8*, i32 }
%node = type { ptr, i32 }
@table = addrspace(1) global [2 x float] [float 1.0, float 2.0]
; CHECK: @table = addrspace(1) global [2 x float] [float 0x3FF0000000000000, float 0x4000000000000000]
@second = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 4)
; CHECK: @second = addrspace(1) global i8 addrspace(1)* getelementptr (i8, i8 addrspace(1)* bitcast ([2 x float] addrspace(1)* @table to i8 addrspace(1)*), i64 4)
@llvm.used = appending global [1 x ptr] [ptr @takes], section "llvm.metadata"
; CHECK: @llvm.used = appending global [1 x i8*] [i8* bitcast (i32 (i8*)* @takes to i8*)], section "llvm.metadata"
; OPAQUE: @llvm.used = appending global [1 x ptr] [ptr @takes], section "llvm.metadata"

define i32 @takes(ptr %p) noinline {
  %value = load i32, ptr %p
  ret i32 %value
}

; CHECK-LABEL: define void @uses(
define ptx_kernel void @uses(ptr addrspace(1) %out, i32 %n, ptr %callee) {
entry:
  %wide = alloca double
  %list = alloca %node
  %flag = icmp eq i32 %n, 0
  ; CHECK: %[[A:[$0-9]+]] = bitcast double* %wide to i32*
  ; CHECK-NEXT: store i32 %n, i32* %[[A]]
  store i32 %n, ptr %wide
  ; CHECK: %[[B:[$0-9]+]] = bitcast double* %wide to i16*
  ; CHECK-NEXT: %part = getelementptr i16, i16* %[[B]], i64 1
  ; OPAQUE: %part = getelementptr i16, ptr %wide, i64 1
  %part = getelementptr i16, ptr %wide, i64 1
  ; CHECK: %[[C:[$0-9]+]] = bitcast i16* %part to i8*
  ; CHECK-NEXT: call i32 @takes(i8* %[[C]])
  %direct = call i32 @takes(ptr %part)
  ; CHECK: %[[D:[$0-9]+]] = bitcast i8* %callee to void (i32)*
  ; CHECK-NEXT: call void %[[D]](i32 %direct) convergent
  call void %callee(i32 %direct)
  ; CHECK: %either = select i1 %flag, [[T:.*\*]] %{{.*}}, [[T]] %
  %either = select i1 %flag, ptr %wide, ptr %list
  br i1 %flag, label %other, label %join
other:
  br label %join
  ; CHECK: other:
  ; CHECK-NEXT: %[[E:[$0-9]+]] = bitcast i16* %part to [[U:.*]]
  ; CHECK-NEXT: br label %join
join:
  ; CHECK: %merged = phi [[U]] [ %{{.*}}, %entry ], [ %[[E]], %other ]
  %merged = phi ptr [ %either, %entry ], [ %part, %other ]
  ; CHECK: load i8, i8* %
  %byte = load i8, ptr %merged
  ; CHECK: store i8 %byte, i8 addrspace(1)* %out
  store i8 %byte, ptr addrspace(1) %out
  ret void
}
; CHECK: !{void (i8 addrspace(1)*, i32, i8*)* @uses, !"kernel", i32 1}
; OPAQUE: !{ptr @uses, !"kernel", i32 1}
