; An indirect call passes a small or an empty `byval` as its callee takes it. A virtual table may have gaps.
; RUN: %cuda %s k 'u32[2]' | FileCheck %s
; CHECK: k.0: 5 7
target triple = "nvptx64-nvidia-cuda"

@colour = addrspace(1) global [4 x i8] c"\03\04\05\06"
@table = addrspace(1) global [3 x ptr] [ptr @green, ptr @second, ptr @__cxa_pure_virtual]

declare void @__cxa_pure_virtual()

define i32 @green(ptr byval([3 x i8]) align 1 %rgb) {
  %at = getelementptr i8, ptr %rgb, i64 1
  %byte = load i8, ptr %at
  %word = zext i8 %byte to i32
  ret i32 %word
}

define i32 @second(ptr byval([0 x i32]) %nothing, i32 %value) {
  ret i32 %value
}

define ptx_kernel void @k(ptr %out) {
  %nothing = alloca [0 x i32]
  %rgb = addrspacecast ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @colour, i64 1) to ptr
  %f = load volatile ptr, ptr addrspace(1) @table
  %g = load volatile ptr, ptr addrspace(1) getelementptr (ptr, ptr addrspace(1) @table, i64 1)
  %first = call i32 %f(ptr byval([3 x i8]) align 1 %rgb)
  %last = call i32 %g(ptr byval([0 x i32]) %nothing, i32 7)
  store i32 %first, ptr %out
  %out.1 = getelementptr i32, ptr %out, i64 1
  store i32 %last, ptr %out.1
  ret void
}
