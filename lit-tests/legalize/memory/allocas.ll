; An alloca in a loop is new each time, one of run-time size is given back by stackrestore, and one too large stops.
; RUN: %drivers %s list 'i32[]=4' + sized 'i32[]=1000' + sized 'i32[]=9000' | FileCheck %s
; RUN: %legalize %s --spirv-ext=+SPV_INTEL_variable_length_array | FileCheck %s --check-prefix=KEPT
; CHECK: list.0: 3210
; CHECK-NEXT: sized.0: 99
; CHECK-NEXT: sized.0: 9000
; KEPT: alloca i32, i32 %n
target triple = "spir64-unknown-unknown"

define spir_kernel void @list(ptr addrspace(1) %out) {
entry:
  %n = load i32, ptr addrspace(1) %out
  br label %build
build:
  %i = phi i32 [ 0, %entry ], [ %next, %build ]
  %head = phi ptr [ null, %entry ], [ %node, %build ]
  %node = alloca { ptr, i32 }
  store ptr %head, ptr %node
  %field = getelementptr i8, ptr %node, i64 8
  store i32 %i, ptr %field
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %build, label %walk
walk:
  %at = phi ptr [ %node, %build ], [ %link, %walk ]
  %digits = phi i32 [ 0, %build ], [ %longer, %walk ]
  %link = load ptr, ptr %at
  %place = getelementptr i8, ptr %at, i64 8
  %digit = load i32, ptr %place
  %shifted = mul i32 %digits, 10
  %longer = add i32 %shifted, %digit
  %end = icmp eq ptr %link, null
  br i1 %end, label %done, label %walk
done:
  store i32 %longer, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @sized(ptr addrspace(1) %out) {
entry:
  %n = load i32, ptr addrspace(1) %out
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %saved = call ptr @llvm.stacksave.p0()
  %few = alloca i32, i32 3
  %many = alloca i32, i32 %n
  %last = getelementptr i32, ptr %few, i32 2
  store i32 %i, ptr %last
  store i32 -1, ptr %many
  %kept = load i32, ptr %last
  call void @llvm.stackrestore.p0(ptr %saved)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  store i32 %kept, ptr addrspace(1) %out
  ret void
}
