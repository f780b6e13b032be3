; NVPTX aligns i128 to 16 bytes and SPIR to 8. The offsets stay NVPTX's, in variables, addresses and arguments.
; RUN: %drivers %s test 'i64[8]' i64=3,0,4,0 | FileCheck %s
; CHECK: test.0: 1 0 2 0 3 0 4 0
target triple = "nvptx64-nvidia-cuda"

%wide = type { i8, i128 }
@table = internal constant [2 x %wide] [%wide zeroinitializer, %wide { i8 1, i128 2 }]
@entry = internal constant ptr getelementptr inbounds ([2 x %wide], ptr @table, i64 0, i64 1)

define ptx_kernel void @test(ptr %out, %wide %argument) {
  %p = load volatile ptr, ptr @entry
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %p, i64 32, i1 false)
  %next = getelementptr inbounds %wide, ptr %out, i64 1
  store %wide %argument, ptr %next
  ret void
}
