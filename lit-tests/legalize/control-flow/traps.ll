; A work-item that traps, at any depth of calls, does nothing more. The others go on.
; RUN: %drivers %s test --global 4 'i32[4]=0..' | FileCheck %s
; RUN: %forward %s | FileCheck %s --check-prefix=SPIRV
; CHECK: test.0: 100 -1 -1 103
; SPIRV: LinkageAttributes "exported" Export
; SPIRV-NOT: OpUnreachable
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func void @panic() noreturn {
  call void @llvm.trap()
  unreachable
}

define internal spir_func range(i32 1, 1000) i32 @checked(i32 %x) memory(inaccessiblemem: write) {
entry:
  switch i32 %x, label %fine [ i32 1, label %panics
                               i32 2, label %traps ]
panics:
  call spir_func void @panic()
  unreachable
traps:
  call void @llvm.trap()
  br label %fine
fine:
  %sum = add i32 %x, 100
  ret i32 %sum
}

define spir_func i32 @exported(i32 %x) {
  %sum = call spir_func i32 @checked(i32 %x)
  ret i32 %sum
}

define spir_kernel void @test(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %id
  %x = load i32, ptr addrspace(1) %p
  store i32 -1, ptr addrspace(1) %p
  %sum = call spir_func i32 @exported(i32 %x)
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
