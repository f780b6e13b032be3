; A program with undefined behaviour is not held against the translator, but a run of nothing else does not pass.
; RUN: env FAULT=shift not fuzz --translator %S/Inputs/broken-translator --against legal --replay %s | FileCheck %s
; CHECK: oracle (oracle): signal: 11
; CHECK-NEXT: 0 passed, 1 oracle

target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  store volatile i32 1, ptr null
  ret void
}
