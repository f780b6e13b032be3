; RUN: %roundtrip %s --spirv-preserve-auxdata | FileCheck %s
; RUN: %roundtrip %s | FileCheck %s --check-prefix=OFF --implicit-check-not=colour
; OFF: @f
target triple = "spir64-unknown-unknown"

; CHECK: @g = {{.*}} !colour ![[NODE:[0-9]+]] #[[G:[0-9]+]]
; CHECK: @f() #[[F:[0-9]+]] !colour ![[NODE]]
; CHECK-DAG: #[[G]] = { "colour"="red" }
; CHECK-DAG: #[[F]] = { cold {{.*}}"colour"="blue" "plain" }
; CHECK: ![[NODE]] = !{!"green", i64 7}
@g = addrspace(1) global i32 0, !colour !0 #0

define spir_func void @f() #1 !colour !0 {
  ret void
}

attributes #0 = { "colour"="red" }
attributes #1 = { cold "colour"="blue" "plain" }
!0 = !{!"green", i64 7}
