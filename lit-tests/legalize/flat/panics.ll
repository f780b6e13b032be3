; A panic handler that spins, and one that is left undefined, both end the work-item.
; RUN: %drivers %s test --global 3 --local 3 'i32[3]' | FileCheck %s
; CHECK: test.0: 0 0 1
target triple = "nvptx64-nvidia-cuda"

declare void @_ZN4core9panicking5panic17h0123456789abcdefE() noreturn

define ptx_kernel void @test(ptr %out) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  switch i32 %thread, label %fine [ i32 0, label %spin
                                    i32 1, label %panic ]
spin:
  br label %spin
panic:
  call void @_ZN4core9panicking5panic17h0123456789abcdefE()
  unreachable
fine:
  %p = getelementptr i32, ptr %out, i32 %thread
  store i32 1, ptr %p
  ret void
}
