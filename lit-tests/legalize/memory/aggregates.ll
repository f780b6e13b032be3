; Selects of aggregates, and packed and over-aligned objects that are read at other types.
; RUN: %drivers %s test 'u32[4]' u8=1 u32=5,6,7 | FileCheck %s
; RUN: %forward %s --spirv-max-version=1.0
; CHECK: test.0: 513 7 0 9
target triple = "spir64-unknown-unknown"

%packed = type <{ i8, i32 }>

define spir_kernel void @test(ptr addrspace(1) %out, i1 %flag, [3 x i32] %array) {
  %slot = alloca %packed, align 64
  %small = select i1 %flag, %packed <{ i8 1, i32 2 }>, %packed zeroinitializer
  store %packed %small, ptr %slot
  %punned = load i32, ptr %slot
  %nested = insertvalue { [3 x i32], i32 } { [3 x i32] poison, i32 9 }, [3 x i32] %array, 0
  %large = select i1 %flag, { [3 x i32], i32 } %nested, { [3 x i32], i32 } zeroinitializer
  %seven = extractvalue { [3 x i32], i32 } %large, 0, 2
  %nine = extractvalue { [3 x i32], i32 } %large, 1
  %address = ptrtoint ptr %slot to i32
  %low = and i32 %address, 63
  %a = insertelement <4 x i32> poison, i32 %punned, i32 0
  %b = insertelement <4 x i32> %a, i32 %seven, i32 1
  %c = insertelement <4 x i32> %b, i32 %low, i32 2
  %d = insertelement <4 x i32> %c, i32 %nine, i32 3
  store <4 x i32> %d, ptr addrspace(1) %out, align 4
  ret void
}
