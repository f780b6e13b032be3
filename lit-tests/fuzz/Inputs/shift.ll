target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %value = load i32, ptr addrspace(1) %in
  %shifted = ashr i32 %value, 3
  %irrelevant = mul i32 %shifted, 77
  store i32 %irrelevant, ptr addrspace(1) %out
  ret void
}
