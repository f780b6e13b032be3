// OpenCL 1.2's atomics, contended by 1,024 work-items, in global and local memory.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %clang-cl -cl-std=CL1.2 -O2 %s -o %t.O2.bc
// DEFINE: %{launch} = contend --global 1024 --local 32 'i32[8]' 'u32[]=0,4294967295,4294967295' 'u32[4]'
// RUN: %drivers %t.O0.bc %{launch} | FileCheck %s --match-full-lines
// RUN: %drivers %t.O2.bc %{launch} | FileCheck %s --match-full-lines

kernel void contend(global int *s, global uint *u, global uint *histogram) {
  int value = (int)get_global_id(0) - 500;
  atomic_add(&s[0], value);
  atomic_sub(&s[1], 3);
  atomic_inc(&s[2]);
  atomic_dec(&s[3]);
  atomic_min(&s[4], value);
  atomic_max(&s[5], value);
  atomic_xor(&s[6], value == 9 ? 5 : 1);
  for (int seen = 0, expected = -1; seen != expected;) {
    expected = seen;
    seen = atomic_cmpxchg(&s[7], expected, expected + 2);
  }
  atomic_max(&u[0], (uint)value);
  atomic_min(&u[1], (uint)value);
  atomic_and(&u[2], ~(1u << (value & 15)));

  local uint bins[4];
  size_t me = get_local_id(0);
  if (me < 4)
    bins[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&bins[min(me, (size_t)3)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 4)
    atomic_add(&histogram[me], bins[me]);
}

// CHECK: contend.0: 11776 -3072 1024 -1024 -500 523 4 2048
// CHECK: contend.1: 4294967295 0 4294901760
// CHECK: contend.2: 32 32 32 928
