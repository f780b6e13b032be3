// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o %t.bc
// RUN: %forward %t.bc | FileCheck %s
// RUN: %roundtrip %t.bc | FileCheck %s --check-prefix=BACK

// CHECK: OpGenericCastToPtrExplicit {{.*}} Workgroup
// BACK: call {{.*}}ptr addrspace(3) @__to_local(ptr addrspace(4)
local int *narrow(int *p) { return to_local(p); }

// CHECK: OpGenericPtrMemSemantics
// BACK: call {{.*}} @_Z9get_fencePU3AS4Kv(
uint fence(int *p) { return get_fence(p); }
