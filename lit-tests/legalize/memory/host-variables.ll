; The host may write these before a launch, so no later step may take their initialisers for their values.
; RUN: %roundtrip %s | opt -O2 -S | FileCheck %s
; CHECK-DAG: @gain = {{.*}}externally_initialized global i32 1234
; CHECK-DAG: @bias{{.*}} = internal {{.*}}externally_initialized global
; CHECK-COUNT-2: = load

; RUN: llvm-spirv-rs %s -o %t.spv
; RUN: %ptx %t.spv --backend=libnvvm --arch=sm_75 | FileCheck %s --check-prefix=PTX
; RUN: %ptx %t.spv --backend=libnvvm --arch=sm_120 | FileCheck %s --check-prefix=PTX
; RUN: %ptx %t.spv --backend=llvm --arch=sm_80 | FileCheck %s --check-prefix=PTX
; PTX-DAG: ld.{{.*}}[gain]
; PTX-DAG: ld.{{.*}}[bias

; RUN: %drivers %s test 'i32[1]' | FileCheck %s --check-prefix=UNWRITTEN
; UNWRITTEN: test.0: 1240
target triple = "nvptx64-nvidia-cuda"

@gain = addrspace(4) externally_initialized constant i32 1234
@bias = internal addrspace(1) externally_initialized global [2 x i32] [i32 5, i32 6]

define ptx_kernel void @test(ptr %out) {
  %gain = load i32, ptr addrspace(4) @gain
  %bias = load i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @bias, i64 1)
  %sum = add i32 %gain, %bias
  store i32 %sum, ptr %out
  ret void
}
