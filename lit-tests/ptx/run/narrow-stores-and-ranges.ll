; Eight neighbouring halves, which a generator may join into one store.
; RUN: %cuda %s doubles 'x16[8]' i32=1 | FileCheck %s
; CHECK: doubles.0: 4000 4400 4800 4c00 5000 5400 5800 5c00

; A call's attributes do not outlive the type that they speak of.
; RUN: %cuda %s ranged 'u16[2]=1,3' | FileCheck %s --check-prefix=RANGED
; RANGED: ranged.0: 2 6
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @doubles(ptr %out, i32 %first) {
  %h0 = sitofp i32 %first to half
  %h1 = fadd half %h0, %h0
  %a0 = insertvalue [8 x half] poison, half %h1, 0
  %h2 = fadd half %h1, %h1
  %a1 = insertvalue [8 x half] %a0, half %h2, 1
  %h3 = fadd half %h2, %h2
  %a2 = insertvalue [8 x half] %a1, half %h3, 2
  %h4 = fadd half %h3, %h3
  %a3 = insertvalue [8 x half] %a2, half %h4, 3
  %h5 = fadd half %h4, %h4
  %a4 = insertvalue [8 x half] %a3, half %h5, 4
  %h6 = fadd half %h5, %h5
  %a5 = insertvalue [8 x half] %a4, half %h6, 5
  %h7 = fadd half %h6, %h6
  %a6 = insertvalue [8 x half] %a5, half %h7, 6
  %h8 = fadd half %h7, %h7
  %a7 = insertvalue [8 x half] %a6, half %h8, 7
  store [8 x half] %a7, ptr %out, align 16
  ret void
}

define <2 x i16> @twice(<2 x i16> %lanes) noinline {
  %sum = add <2 x i16> %lanes, %lanes
  ret <2 x i16> %sum
}

define ptx_kernel void @ranged(ptr %values) {
  %lanes = load <2 x i16>, ptr %values
  %sum = call range(i16 0, 8) <2 x i16> @twice(<2 x i16> range(i16 0, 4) %lanes)
  store <2 x i16> %sum, ptr %values
  ret void
}
