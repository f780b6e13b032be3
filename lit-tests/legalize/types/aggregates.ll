; Illegal members keep their values through initialisers, loads, calls and stores.

; RUN: %drivers %s test u32=1 'x32[7]' | FileCheck %s --match-full-lines
; CHECK: test.1: 00000001 0000002a 00000006 00000007 00000008 00000009 0000000b

target triple = "spir64"

%record.t = type { i1, i24, <5 x i32> }

@records = internal addrspace(2) constant [2 x %record.t] [
  %record.t zeroinitializer,
  %record.t { i1 true, i24 42, <5 x i32> <i32 6, i32 7, i32 8, i32 9, i32 10> }]

define internal spir_func %record.t @bump(%record.t %record) noinline {
  %old = extractvalue %record.t %record, 2
  %new = add <5 x i32> %old, <i32 0, i32 0, i32 0, i32 0, i32 1>
  %result = insertvalue %record.t %record, <5 x i32> %new, 2
  ret %record.t %result
}

define spir_kernel void @test(i32 %index, ptr addrspace(1) %out) {
  %at = getelementptr inbounds [2 x %record.t], ptr addrspace(2) @records, i32 0, i32 %index
  %record = load %record.t, ptr addrspace(2) %at
  %bumped = call spir_func %record.t @bump(%record.t %record)
  %slot = alloca %record.t
  store %record.t %bumped, ptr %slot

  %head = load { i1, i24 }, ptr %slot
  %flag = extractvalue { i1, i24 } %head, 0
  %number = extractvalue { i1, i24 } %head, 1
  store i1 %flag, ptr addrspace(1) %out
  %out.1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i24 %number, ptr addrspace(1) %out.1
  %lanes.at = getelementptr i8, ptr %slot, i64 32
  %lanes = load <5 x i32>, ptr %lanes.at
  %out.2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store <5 x i32> %lanes, ptr addrspace(1) %out.2, align 4
  ret void
}
