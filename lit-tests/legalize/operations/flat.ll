; These intrinsics have no form for other address spaces, yet their pointers end up in global memory.
; RUN: %drivers %s flat 'i32[]=1,2,3,4,0,0,0,12' u8=10 | FileCheck %s --match-full-lines
target triple = "nvptx64-nvidia-cuda"

; CHECK: flat.0: 1 2 3 4 2 4 4 12
define ptx_kernel void @flat(ptr %p, i8 %bits) {
  %scope = call ptr @llvm.invariant.start(i64 16, ptr %p)
  %nibble = trunc i8 %bits to i4
  %mask = bitcast i4 %nibble to <4 x i1>
  %values = load <4 x i32>, ptr %p
  %second = getelementptr i32, ptr %p, i64 4
  call void @llvm.masked.compressstore(<4 x i32> %values, ptr %second, <4 x i1> %mask)

  %fourth = call ptr @llvm.load.relative(ptr %p, i32 28)
  %count = load i32, ptr %fourth
  %seventh = getelementptr i32, ptr %p, i64 6
  store i32 %count, ptr %seventh
  call void @llvm.invariant.end(ptr %scope, i64 16, ptr %p)
  ret void
}
