; RUN: %forward %s | FileCheck %s --implicit-check-not=LinkageAttributes -DKIND=Export
; RUN: %forward %s --spirv-ext=+SPV_KHR_linkonce_odr | FileCheck %s -DKIND=LinkOnceODR
target triple = "spir64-unknown-unknown"

; CHECK: LinkageAttributes "défini \"x\"" Export
@"d\C3\A9fini \22x\22" = addrspace(1) global i32 1
; CHECK: LinkageAttributes "theirs" Import
@theirs = external addrspace(1) global i32
@hidden = internal addrspace(1) global i32 2

; CHECK: LinkageAttributes "shared" [[KIND]]
; CHECK: LinkageAttributes "used" Import
define linkonce_odr spir_func void @shared() {
  call spir_func void @used()
  ret void
}
declare spir_func void @used()
declare spir_func void @unused()
