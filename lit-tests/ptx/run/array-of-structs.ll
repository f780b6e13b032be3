; A load or a copy of a whole array sees a store to a field of one of its structs.
; RUN: %cuda %s k 'u64[9]=1..' u8=4 + copied 'u64[9]=1..' u64=1 | FileCheck %s
; CHECK: k.0: 1 2 3 99 5 6 7 8 9
; CHECK: copied.0: 1 2 3 99 5 6 7 8 9
target triple = "nvptx64-nvidia-cuda"

%array = type [3 x { i64, i64, i64 }]

define ptx_kernel void @k(ptr %values, i8 %choice) {
  %copy = alloca %array, align 64
  %before = load %array, ptr %values
  store %array %before, ptr %copy, align 64
  %small = urem i8 %choice, 3
  %index = zext i8 %small to i64
  %field = getelementptr inbounds %array, ptr %copy, i64 0, i64 %index, i32 0
  store i64 99, ptr %field
  %after = load %array, ptr %copy, align 64
  store %array %after, ptr %values
  ret void
}

define ptx_kernel void @copied(ptr noalias %values, i64 %index) {
  %copy = alloca %array, align 16
  call void @llvm.memcpy(ptr align 16 %copy, ptr align 8 %values, i64 72, i1 false)
  %field = getelementptr inbounds [24 x i8], ptr %copy, i64 %index
  store i64 99, ptr %field
  call void @llvm.memcpy(ptr align 8 %values, ptr align 16 %copy, i64 72, i1 false)
  ret void
}
