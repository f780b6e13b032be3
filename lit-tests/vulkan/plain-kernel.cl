// A usual kernel pays nothing for pointers, even unoptimised and through a helper with generic parameters.
// RUN: %clang-cl -cl-std=CL2.0 -O0 -Xclang -disable-O0-optnone %s -o %t.bc
// RUN: %shader %t.bc | FileCheck %s --implicit-check-not='OpVariable {{.*}} {{Private|Function}}' \
// RUN:   --implicit-check-not=OpBranchConditional --implicit-check-not=OpSwitch
// RUN: %drivers %t.bc swap --global 2 --local 2 'i32[2]=5,9' | FileCheck %s --check-prefix=VALUES
// CHECK: OpMemoryModel PhysicalStorageBuffer64 Vulkan
// CHECK: OpEntryPoint GLCompute %{{.*}} "swap"
// VALUES: swap.0: 9 5
static void copy(int *to, const int *from) { *to = *from; }
kernel void swap(global int *values) {
  local int shared[2];
  size_t t = get_local_id(0);
  copy(&shared[t], &values[t]);
  barrier(CLK_LOCAL_MEM_FENCE);
  copy(&values[t], &shared[1 - t]);
}
