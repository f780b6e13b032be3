// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.O0.bc
// DEFINE: %{launches} = any_space --global 3 --local 3 'i32[3]=7' 'i32[3]' \
// DEFINE:   + through_integers 'u32[4]=1..' u32=2 + punned 'u8[12]=1..' u32=1 'x64[2]' \
// DEFINE:   + neighbours --global 64 --local 64 'u32[1]' + list 'u64[6]' 'u32[1]'
// RUN: %lavapipe %t.bc %{launches} | FileCheck %s
// RUN: %lavapipe %t.O0.bc %{launches} | FileCheck %s
// RUN: env DEVICE=+warps %lavapipe %t.bc %{launches} | FileCheck %s
// RUN: %shader %t.bc --device=+masked-loads | not grep SubgroupSize
// RUN: %core %t.bc %{launches} | FileCheck %s

// CHECK: any_space.1: 107 121 130
kernel void any_space(global int *in, global int *out) {
  local int shared[3];
  size_t t = get_local_id(0);
  int own = 30;
  shared[t] = 20 + t;
  int *volatile choices[] = {&in[t], &shared[t], &own};
  *choices[t] += 100;
  out[t] = t == 0 ? in[0] : t == 1 ? shared[1] : own;
}

// CHECK: through_integers.0: 1 2 3 33
kernel void through_integers(global uint *values, uint index) {
  uint own[4] = {10, 20, 30, 40};
  volatile uintptr_t near = (uintptr_t)&own[0], far = (uintptr_t)values;
  *(global uint *)(far + 12) = *(private uint *)(near + 4 * index) + *(global uint *)(far + 4 * index);
}

// CHECK: punned.2: 0908070605040302 0000000000000504
typedef struct __attribute__((packed)) { ulong value; } Unaligned;
kernel void punned(global uchar *bytes, uint offset, global ulong *out) {
  out[0] = ((global Unaligned *)(bytes + offset))->value;
  union { ulong whole; ushort parts[4]; } own = {out[0]};
  out[1] = own.parts[offset];
}

// A narrow store leaves alone the bytes that other threads write in the same word.
// CHECK: neighbours.0: 2080
kernel void neighbours(global uint *sum) {
  local uint words[16];
  ((local uchar *)words)[get_local_id(0)] = get_local_id(0) + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < 16) {
    uchar4 bytes = as_uchar4(words[get_local_id(0)]);
    atomic_add(sum, bytes.x + bytes.y + bytes.z + bytes.w);
  }
}

// lavapipe loads through the last, null, pointer unless the load is masked.
// CHECK: list.1: 6
typedef struct Node { global struct Node *next; uint value; } Node;
kernel void list(global ulong *memory, global uint *sum) {
  global Node *nodes = (global Node *)memory;
  for (uint i = 0; i < 3; i++) nodes[i] = (Node){i < 2 ? &nodes[i + 1] : 0, i + 1};
  for (global volatile Node *node = nodes; node; node = node->next) *sum += node->value;
  for (uint i = 0; i < 3; i++) nodes[i].next = 0;
}
