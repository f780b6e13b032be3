; A pointer gets its address space where all its sources agree, also through calls, and is generic otherwise.
; RUN: %legalize %s | FileCheck %s --check-prefix=IR
; RUN: %drivers %s test --global 4 --local 4 'i32[4]=100..' i32=7/i32=8 | FileCheck %s
; IR: target triple = "spir64
; IR-DAG: define internal ptr addrspace(3) @second(ptr addrspace(3) %p)
; IR-DAG: define internal i32 @read(ptr addrspace(4) %p)
; IR-DAG: define spir_kernel void @test(ptr addrspace(1) %out, ptr byval({ i32, i32 })
; CHECK: test.0: 8 5 22 103
target triple = "nvptx64-nvidia-cuda"

@shared = internal addrspace(3) global [2 x i32] undef, align 4
@table = internal addrspace(4) constant [2 x i32] [i32 11, i32 22], align 4

define internal ptr @second(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 1
  ret ptr %q
}

define internal i32 @read(ptr %p) {
  %x = load i32, ptr %p
  ret i32 %x
}

declare void @llvm.nvvm.barrier0()

define ptx_kernel void @test(ptr %out, ptr byval({ i32, i32 }) align 4 %pair) {
  %places = alloca [4 x ptr]
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %out, i32 %id
  %in_shared = call ptr @second(ptr addrspacecast (ptr addrspace(3) @shared to ptr))
  store i32 5, ptr %in_shared
  call void @llvm.nvvm.barrier0()
  %in_pair = getelementptr i8, ptr %pair, i64 4
  %a = insertvalue [4 x ptr] [ptr null, ptr null,
      ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 1), ptr null], ptr %in_pair, 0
  %b = insertvalue [4 x ptr] %a, ptr %in_shared, 1
  %c = insertvalue [4 x ptr] %b, ptr %own, 3
  store [4 x ptr] %c, ptr %places
  %place = getelementptr ptr, ptr %places, i32 %id
  %p = load ptr, ptr %place
  %x = call i32 @read(ptr %p)
  store i32 %x, ptr %own
  ret void
}
