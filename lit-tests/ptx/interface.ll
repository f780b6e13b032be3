; Host and device must agree on arguments, and launch bounds are kept.
; RUN: %each-ptx %s CHECK
target triple = "nvptx64-nvidia-cuda"

%wide = type { i8, i128 }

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
