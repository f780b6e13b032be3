; Builtin globals are read through casts and offsets, at any type.
; RUN: %drivers %s sizes --global 6,2,1 --local 3,1,1 'i64[4]=0' | FileCheck %s
; CHECK: sizes.0: 6 2 3 0
target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>

define spir_kernel void @sizes(ptr addrspace(1) %out) {
  %all = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalSize
  %x = extractelement <3 x i64> %all, i32 0
  %generic = addrspacecast ptr addrspace(1) @__spirv_BuiltInGlobalSize to ptr addrspace(4)
  %second = getelementptr i8, ptr addrspace(4) %generic, i64 8
  %y = load i64, ptr addrspace(4) %second
  %halves = load <2 x i32>, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
  %wide = zext <2 x i32> %halves to <2 x i64>
  store i64 %x, ptr addrspace(1) %out
  %out1 = getelementptr i64, ptr addrspace(1) %out, i64 1
  store i64 %y, ptr addrspace(1) %out1
  %out2 = getelementptr i64, ptr addrspace(1) %out, i64 2
  store <2 x i64> %wide, ptr addrspace(1) %out2, align 8
  ret void
}
