; RUN: %forward %s --spirv-ext=+SPV_KHR_untyped_pointers | FileCheck %s
; RUN: %roundtrip %s --spirv-ext=+SPV_KHR_untyped_pointers | FileCheck %s --check-prefix=BACK
; RUN: %roundtrip %s --spirv-ext=+SPV_KHR_untyped_pointers --spirv-target-env=SPV-IR | FileCheck %s --check-prefix=FRIENDLY
; RUN: %forward %s | FileCheck %s --check-prefix=TYPED

target triple = "spir64"

declare void @_Z8prefetchPU3AS1KDv3_fm(ptr addrspace(1), i64)
declare void @_Z20__spirv_ocl_prefetchPU3AS1Ksmii(ptr addrspace(1), i64, i32, i32)
declare i1 @__spirv_AtomicFlagTestAndSet(ptr addrspace(1), i32, i32)

define spir_kernel void @warm(ptr addrspace(1) %data, i64 %count) {
  ; CHECK: OpUntypedPrefetchKHR %data %ulong_48{{$}}
  ; BACK: @_Z8prefetchPU3AS1Kcm(ptr addrspace(1) %data, i64 48)
  ; TYPED: prefetch %{{[^ ]+}} %ulong_3{{$}}
  call void @_Z8prefetchPU3AS1KDv3_fm(ptr addrspace(1) %data, i64 3)

  ; CHECK: [[BYTES:%[^ ]+]] = OpIMul %ulong %count %ulong_2
  ; CHECK: OpUntypedPrefetchKHR %data [[BYTES]] %uint_0 %uint_3
  ; BACK: @_Z8prefetchPU3AS1Kcm(ptr addrspace(1) %data, i64 %{{[0-9]+}})
  ; FRIENDLY: @_Z20__spirv_ocl_prefetchPU3AS1Kcmii(ptr addrspace(1) %data, i64 %{{[0-9]+}}, i32 0, i32 3)
  ; TYPED: prefetch %{{[^ ]+}} %count{{$}}
  call void @_Z20__spirv_ocl_prefetchPU3AS1Ksmii(ptr addrspace(1) %data, i64 %count, i32 0, i32 3)

  ; A flag's pointer must be typed.
  ; CHECK: [[FLAG:%[^ ]+]] = OpBitcast %_ptr_CrossWorkgroup_uint %data
  ; CHECK: OpAtomicFlagTestAndSet %bool [[FLAG]]
  call i1 @__spirv_AtomicFlagTestAndSet(ptr addrspace(1) %data, i32 1, i32 0)
  ret void
}
