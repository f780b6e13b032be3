; Host and device must agree on arguments, and launch bounds are kept.
; UNSUPPORTED: llvm-21
; RUN: %each-ptx %s CHECK
target triple = "nvptx64-nvidia-cuda"

%wide = type { i8, i128 }

; The parameter is not copied to the stack, though its address is taken.
; CHECK-LABEL: .entry constant(
; CHECK-NOT: st.local
; CHECK: cvta.param
define ptx_kernel void @constant(ptr %out, ptr byval([4 x i32]) align 4 "nvvm.grid_constant" %map) {
  call void asm sideeffect "prefetch.L2 [$0];", "l"(ptr %map)
  ret void
}

; CHECK-LABEL: .entry arguments(
; CHECK-NEXT: .param .u8 arguments_param_0,
; CHECK-NEXT: .param .align 16 .b8 arguments_param_1[32],
; CHECK-NEXT: .param .align 16 .b8 arguments_param_2[32],
; CHECK-NEXT: .param .align 16 .b8 arguments_param_3[16],
; CHECK-NEXT: .param .align 16 .b8 arguments_param_4[16],
; CHECK: .maxntid 128
; CHECK: .minnctapersm 2
define ptx_kernel void @arguments(i1 %flag, %wide %direct, ptr byval(%wide) %copied, ptr byval([4 x i32]) align 16 %raised, i128 %number, ptr %out) "nvvm.maxntid"="128" "nvvm.minctasm"="2" {
  %field = extractvalue %wide %direct, 1
  %sum = add i128 %field, %number
  store i128 %sum, ptr %out
  ret void
}

; CHECK-LABEL: .entry unusual(
; CHECK-NEXT: .param .align 32 .b8 unusual_param_0[8],
; CHECK-NEXT: .param .u32 unusual_param_1,
define ptx_kernel void @unusual({ i32, i32 } alignstack(32) %aligned, i24 %odd, ptr %out) {
  store volatile { i32, i32 } %aligned, ptr %out
  store i24 %odd, ptr %out
  ret void
}
