; SPIR-V cannot hold a range, so each is dropped whole. Values at the edges of each width pass through unchanged.
; RUN: %roundtrip %s | FileCheck %s --implicit-check-not=range --implicit-check-not=assume
; RUN: %drivers %s edges 'i8[2]=127,-128' 'i16[2]=32767,-1' 'i32[2]=2147483647,-1' \
; RUN:   'i64[2]=9223372036854775807,-9223372036854775808' | FileCheck %s --check-prefix=VALUES
; CHECK: define spir_kernel void @edges
; VALUES: edges.0: -128 127
; VALUES: edges.1: -1 32767
; VALUES: edges.2: -1 2147483647
; VALUES: edges.3: -9223372036854775808 9223372036854775807
source_filename = "edges"
target triple = "spir64-unknown-unknown"

define internal spir_func range(i32 1, -2147483648) i32 @positive(i32 range(i32 1, -2147483648) %x) noinline {
  ret i32 %x
}

define spir_kernel void @edges(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, ptr addrspace(1) %d) {
  %a1 = getelementptr i8, ptr addrspace(1) %a, i64 1
  %a.first = load i8, ptr addrspace(1) %a, !range !{i8 127, i8 -128}
  %a.second = load i8, ptr addrspace(1) %a1, !range !{i8 -128, i8 0}
  store i8 %a.second, ptr addrspace(1) %a
  store i8 %a.first, ptr addrspace(1) %a1

  %b1 = getelementptr i16, ptr addrspace(1) %b, i64 1
  %b.first = load i16, ptr addrspace(1) %b, !range !{i16 0, i16 -32768}
  %b.second = load i16, ptr addrspace(1) %b1, !range !{i16 1, i16 0}
  store i16 %b.second, ptr addrspace(1) %b
  store i16 %b.first, ptr addrspace(1) %b1

  %c1 = getelementptr i32, ptr addrspace(1) %c, i64 1
  %c.loaded = load i32, ptr addrspace(1) %c, !range !{i32 1, i32 -2147483648}
  %c.first = call spir_func i32 @positive(i32 %c.loaded)
  %c.second = load i32, ptr addrspace(1) %c1, !range !{i32 -1, i32 1}
  store i32 %c.second, ptr addrspace(1) %c
  store i32 %c.first, ptr addrspace(1) %c1

  %d1 = getelementptr i64, ptr addrspace(1) %d, i64 1
  %d.first = load i64, ptr addrspace(1) %d, !range !{i64 1, i64 -9223372036854775808}
  %d.second = load i64, ptr addrspace(1) %d1, !range !{i64 9223372036854775807, i64 -9223372036854775807}
  store i64 %d.second, ptr addrspace(1) %d
  store i64 %d.first, ptr addrspace(1) %d1
  ret void
}
