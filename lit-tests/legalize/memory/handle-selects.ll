; `OpSelect` takes no image, so a branch chooses.
; RUN: %forward %s | FileCheck %s --implicit-check-not=OpSelect
; CHECK: OpBranchConditional
; CHECK: OpPhi {{%[^ ]+}} %a {{%[^ ]+}} %b
target triple = "spir64"

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)

define spir_func i32 @width(i1 %first, %image %a, %image %b) {
  %chosen = select i1 %first, %image %a, %image %b
  %width = call spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%image %chosen)
  ret i32 %width
}

declare spir_func i32 @_Z15get_image_width14ocl_image2d_ro(%image)
