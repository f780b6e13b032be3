target triple = "spir64-unknown-unknown"

define spir_kernel void @answer(ptr addrspace(1) %out) {
  store i32 42, ptr addrspace(1) %out
  ret void
}
