; The host's three compilers round as the translation does, even on a processor for which LLVM would truncate.
; RUN: fuzz --against oracle,legal,roundtrip --replay %s | FileCheck %s
; CHECK: {{^}}1 passed, in

target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  store volatile half 19.5, ptr addrspace(1) %out
  %half = load volatile half, ptr addrspace(1) %out
  %rounded = call i64 @llvm.llrint(half %half)
  store i64 %rounded, ptr addrspace(1) %out
  ret void
}
